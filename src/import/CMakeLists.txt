lacquer_sources(sources)
add_library(lacquer_import STATIC ${sources})
lacquer_target(lacquer_import)
target_link_libraries(lacquer_import
    PUBLIC lacquer::lacquer
    PRIVATE nlohmann_json::nlohmann_json spirv-cross-glsl spirv-cross-core)
