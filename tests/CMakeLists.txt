find_package(GTest CONFIG REQUIRED)

# Builds the current folder's sources into one GoogleTest program, and registers it. Further arguments are
# libraries. Tests are built without optimising, which halves their build time.
function(lacquer_test name)
    lacquer_sources(sources)
    add_executable(${name}_tests ${sources})
    lacquer_target(${name}_tests)
    target_compile_options(${name}_tests PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
    target_include_directories(${name}_tests PRIVATE ${lacquer_SOURCE_DIR}/tests)
    target_link_libraries(${name}_tests PRIVATE lacquer::lacquer GTest::gtest_main ${ARGN})
    add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY ${lacquer_SOURCE_DIR})
endfunction()

# Every folder with a CMakeLists.txt is a group of tests. They run from the top of the source tree.
file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group IN LISTS groups)
    cmake_path(GET group PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
