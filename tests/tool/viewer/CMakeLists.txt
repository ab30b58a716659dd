lacquer_test(viewer_json lacquer_viewer)
target_include_directories(viewer_json_tests PRIVATE ${lacquer_SOURCE_DIR}/src/tool)

# These drive the real window in a private X server.
if(NOT UNIX OR APPLE)
    return()
endif()
foreach(group animation editing particles pointing reload saving window)
    lacquer_python_test(viewer_${group} ${group}_test.py)
endforeach()
if(LACQUER_EMBREE)
    lacquer_python_test(viewer_bake bake_test.py)
endif()

# The program that the console's manual lists.
set(manual ${lacquer_SOURCE_DIR}/docs/console.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} text)
string(REGEX MATCH "```cpp\n([^`]*)```" found "${text}")
set(program "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT console_manual.cpp CONTENT "@program@" @ONLY)
add_executable(console_manual ${CMAKE_CURRENT_BINARY_DIR}/console_manual.cpp)
target_link_libraries(console_manual PRIVATE lacquer::console)
lacquer_python_test(viewer_console console_test.py $<TARGET_FILE:console_manual>)
