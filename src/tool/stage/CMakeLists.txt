lacquer_sources(sources)
add_library(lacquer_stage STATIC ${sources})
lacquer_target(lacquer_stage)
target_link_libraries(lacquer_stage PUBLIC lacquer_context lacquer_media lacquer_scene)
