lacquer_python_test(schema schema_test.py)
lacquer_python_test(docs docs_test.py)

# The manual's C++ is compiled and run. Listings declare names that the fixture has too, so warnings are left off.
set(pages animation.md api.md games.md ogre.md particles.md tutorial.md)
list(TRANSFORM pages PREPEND ${lacquer_SOURCE_DIR}/docs/)
add_custom_command(
    OUTPUT snippets.cpp
    COMMAND ${LACQUER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/pages.py snippets.cpp ${pages}
    DEPENDS pages.py ${pages}
    VERBATIM)
add_executable(listings_tests snippets.cpp)
target_include_directories(listings_tests PRIVATE . ..)
target_link_libraries(listings_tests PRIVATE lacquer_context lacquer::particles GTest::gtest_main)
target_compile_options(listings_tests PRIVATE $<IF:$<BOOL:${MSVC}>,/utf-8,-O0>)
add_test(NAME listings COMMAND listings_tests)
