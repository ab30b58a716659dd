# The benchmark uses POSIX processes and clocks.
if(NOT UNIX)
    return()
endif()

find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_library(lacquer_bench_common STATIC engine.cpp workload.cpp)
lacquer_target(lacquer_bench_common)
set_source_files_properties(workload.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(lacquer_bench_common PUBLIC lacquer::lacquer nlohmann_json::nlohmann_json)

# Nothing in these is timed, and they build in a third of the time so.
set(untimed changes.cpp frames.cpp main.cpp report.cpp)
set(timed bare_loop.cpp gl_objects.cpp lacquer_host.cpp worker.cpp)
set_source_files_properties(${untimed} ${timed} PROPERTIES UNITY_GROUP bench)
add_library(lacquer_bench_untimed OBJECT ${untimed})
add_executable(lacquer_bench ${timed} $<TARGET_OBJECTS:lacquer_bench_untimed>)
foreach(part lacquer_bench lacquer_bench_untimed)
    lacquer_target(${part})
    target_include_directories(${part} PRIVATE ${lacquer_SOURCE_DIR}/tests)
    target_compile_definitions(${part} PRIVATE LACQUER_WORKLOADS="${CMAKE_CURRENT_SOURCE_DIR}/workloads")
    target_link_libraries(${part} PRIVATE lacquer_bench_common lacquer_context CLI11::CLI11 fmt::fmt)
endforeach()
target_compile_options(lacquer_bench_untimed PRIVATE -O0)
set_target_properties(lacquer_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${lacquer_BINARY_DIR})

add_executable(lacquer_bench_particles particles.cpp)
lacquer_target(lacquer_bench_particles)
target_link_libraries(lacquer_bench_particles PRIVATE lacquer::particles lacquer_context)
set_target_properties(lacquer_bench_particles PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${lacquer_BINARY_DIR})

add_executable(lacquer_bench_game game.cpp)
lacquer_target(lacquer_bench_game)
target_compile_options(lacquer_bench_game PRIVATE -O0)
target_link_libraries(lacquer_bench_game PRIVATE lacquer_scene lacquer_context)
set_target_properties(lacquer_bench_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${lacquer_BINARY_DIR})

find_package(OGRE 1.12 CONFIG QUIET)
find_package(OpenGL QUIET)
if(OGRE_RenderSystem_GL3Plus_FOUND AND TARGET OpenGL::GL)
    add_executable(lacquer_bench_ogre ogre/main.cpp)
    lacquer_target(lacquer_bench_ogre)
    target_compile_definitions(lacquer_bench_ogre
        PRIVATE LACQUER_OGRE_RENDER_SYSTEM="${OGRE_PLUGIN_DIR}/RenderSystem_GL3Plus")
    target_link_libraries(lacquer_bench_ogre PRIVATE lacquer_bench_common OgreMain OpenGL::GL)
    set_target_properties(lacquer_bench_ogre PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${lacquer_BINARY_DIR})
    add_dependencies(lacquer_bench lacquer_bench_ogre)
endif()

add_test(NAME bench COMMAND lacquer_bench --measures frames --engines lacquer --size 192x108 --batches 0)
set_property(TEST bench PROPERTY ENVIRONMENT LACQUER_GL=) # The bare loop gives the driver desktop GLSL.
