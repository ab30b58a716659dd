# Not lacquer_test: linking without the renderer is part of what is tested.
add_executable(console_tests console_test.cpp)
lacquer_target(console_tests)
target_compile_options(console_tests PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
target_include_directories(console_tests PRIVATE ${lacquer_SOURCE_DIR}/src/kits)
target_link_libraries(console_tests PRIVATE lacquer::console GTest::gtest_main)
add_test(NAME console COMMAND console_tests)
