lacquer_python_test(schema schema_test.py)
lacquer_python_test(docs docs_test.py)

# The manual's C++ is compiled, and not linked.
set(pages api.md ogre.md tutorial.md)
list(TRANSFORM pages PREPEND ${lacquer_SOURCE_DIR}/docs/)
add_custom_command(
    OUTPUT snippets.cpp
    COMMAND ${LACQUER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/pages.py snippets.cpp ${pages}
    DEPENDS pages.py ${pages}
    VERBATIM)
add_library(docs_snippets OBJECT snippets.cpp)
target_include_directories(docs_snippets PRIVATE .)
target_link_libraries(docs_snippets PRIVATE lacquer_context)
target_compile_options(docs_snippets PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
