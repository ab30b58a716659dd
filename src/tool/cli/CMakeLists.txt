find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)

lacquer_sources(sources)
add_executable(lacquer_tool ${sources})
lacquer_target(lacquer_tool)
set_target_properties(lacquer_tool PROPERTIES OUTPUT_NAME lacquer RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(lacquer_tool PRIVATE lacquer_stage lacquer_suite lacquer_viewer lacquer_prompt lacquer_bake lacquer_animation
    CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# Parsing arguments takes no time worth the optimiser's.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

# Only on Linux does linking mimalloc replace the allocator of every library. A sanitizer brings its own.
find_package(mimalloc CONFIG QUIET)
if(TARGET mimalloc AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
    target_link_libraries(lacquer_tool PRIVATE mimalloc)
    set_property(SOURCE allocator.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    set_property(SOURCE allocator.cpp PROPERTY COMPILE_DEFINITIONS LACQUER_MIMALLOC)
endif()
