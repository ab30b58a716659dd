find_package(glfw3 CONFIG REQUIRED)

set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
lacquer_generate_glad(${glad} GL_KHR_debug)
set_source_files_properties(${glad}/src/gl.c PROPERTIES COMPILE_OPTIONS -w)
add_library(example_gl STATIC ${glad}/src/gl.c)
target_include_directories(example_gl SYSTEM PUBLIC ${glad}/include)

# The window and the scene that the examples share.
add_library(example_host STATIC host/window.cpp host/yard.cpp)
lacquer_target(example_host)
target_compile_definitions(example_host PUBLIC GLFW_INCLUDE_NONE EFFECTS="${CMAKE_CURRENT_SOURCE_DIR}/effects/")
target_link_libraries(example_host PUBLIC lacquer::lacquer example_gl glfw)

foreach(name minimal own_loop split_screen deferred transparency particles)
    add_executable(${name} ${name}.cpp)
    lacquer_target(${name})
    target_link_libraries(${name} PRIVATE example_host)
endforeach()
target_link_libraries(particles PRIVATE lacquer::particles)

lacquer_sources(sources game)
add_executable(game_frame ${sources})
lacquer_target(game_frame)
target_compile_definitions(game_frame PRIVATE GAME_EFFECTS="${CMAKE_CURRENT_SOURCE_DIR}/game/effects/")
target_link_libraries(game_frame PRIVATE example_host lacquer::regress)

find_path(LACQUER_LIBRETRO_INCLUDE_DIR libretro.h PATH_SUFFIXES libretro-common)
if(UNIX AND LACQUER_LIBRETRO_INCLUDE_DIR)
    lacquer_sources(sources libretro)
    add_executable(libretro_player ${sources})
    lacquer_target(libretro_player)
    target_include_directories(libretro_player SYSTEM PRIVATE ${LACQUER_LIBRETRO_INCLUDE_DIR})
    target_link_libraries(libretro_player PRIVATE example_host ${CMAKE_DL_LIBS})
endif()

add_subdirectory(c_api)
