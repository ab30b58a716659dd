set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
lacquer_embed(${generated}/particle_files.inc ${CMAKE_CURRENT_SOURCE_DIR}/files *)
# Only its header is used, for GL's types and constants.
lacquer_generate_glad(${generated}/glad GL_KHR_debug --mx)

lacquer_sources(sources)
set_source_files_properties(files.cpp sorter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(lacquer_particles STATIC ${sources} ${generated}/particle_files.inc ${generated}/glad/include/glad/gl.h)
add_library(lacquer::particles ALIAS lacquer_particles)
lacquer_target(lacquer_particles)
set_target_properties(lacquer_particles PROPERTIES EXPORT_NAME particles)
target_include_directories(lacquer_particles
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .. ${generated})
target_include_directories(lacquer_particles SYSTEM PRIVATE ${generated}/glad/include)
target_link_libraries(lacquer_particles PUBLIC lacquer::lacquer PRIVATE lacquer_gltf)
if(NOT MSVC)
    # The sorter counts on the vectoriser, in any kind of build.
    set_source_files_properties(sorter.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
endif()
