lacquer_sources(sources)
add_library(lacquer_suite STATIC ${sources})
lacquer_target(lacquer_suite)
target_link_libraries(lacquer_suite PUBLIC lacquer_regress lacquer_stage PRIVATE nlohmann_json::nlohmann_json)
