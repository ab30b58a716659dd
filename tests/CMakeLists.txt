find_package(GTest CONFIG REQUIRED)

file(CONFIGURE OUTPUT environment.cmake @ONLY CONTENT [=[
set(cmake [[@CMAKE_COMMAND@]])
set(system [[@CMAKE_SYSTEM_NAME@]])
set(home [[@CMAKE_CURRENT_BINARY_DIR@/home]])
include([[@CMAKE_CURRENT_SOURCE_DIR@/environment.cmake]])
]=])
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)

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

# The system's Python first, since the distribution's numpy and PIL belong to it.
find_program(LACQUER_PYTHON NAMES python3 python HINTS /usr/bin REQUIRED DOC "Python 3, with numpy and PIL")

# Registers a Python script of the current folder; further arguments are its own. It can import support/tool.py.
function(lacquer_python_test name script)
    add_test(NAME ${name} COMMAND ${LACQUER_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN}
             WORKING_DIRECTORY ${lacquer_SOURCE_DIR})
    set_property(TEST ${name} PROPERTY ENVIRONMENT
        LACQUER=$<TARGET_FILE:lacquer_tool> LACQUER_CACHE= PYTHONPATH=${lacquer_SOURCE_DIR}/tests/support)
endfunction()

# Every folder with a CMakeLists.txt is a group of tests. Those of one part of src/ lie in a folder named for its tier,
# and those of the whole product lie here. They run from the top of the source tree.
file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt
     runtime/*/CMakeLists.txt compiler/*/CMakeLists.txt kits/*/CMakeLists.txt tool/*/CMakeLists.txt)
foreach(group IN LISTS groups)
    cmake_path(GET group PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
