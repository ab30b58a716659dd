lacquer_sources(sources)
add_library(lacquer_import STATIC ${sources})
lacquer_target(lacquer_import)
target_include_directories(lacquer_import PUBLIC include)
target_link_libraries(lacquer_import
    PUBLIC lacquer::lacquer
    PRIVATE lacquer_compiler_headers nlohmann_json::nlohmann_json spirv-cross-glsl spirv-cross-core)
