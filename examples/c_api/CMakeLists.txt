# Hosts of the C API. Each is left out where its toolkit is missing.
add_library(example_tiles STATIC tiles.c)
lacquer_target(example_tiles)
target_link_libraries(example_tiles PUBLIC lacquer::c PRIVATE example_gl)

find_package(SDL2 CONFIG QUIET)
if(TARGET SDL2::SDL2)
    add_executable(sdl_window sdl_window.c)
    lacquer_target(sdl_window)
    target_link_libraries(sdl_window PRIVATE example_tiles example_gl SDL2::SDL2)
endif()

find_package(Qt5 CONFIG QUIET COMPONENTS Widgets)
if(TARGET Qt5::Widgets)
    add_executable(qt_widget qt_widget.cpp)
    lacquer_target(qt_widget)
    target_link_libraries(qt_widget PRIVATE example_tiles Qt5::Widgets)
endif()
