lacquer_sources(sources)
# glslang and SPIRV-Cross each have a spirv.hpp, with one include guard.
set_source_files_properties(glsl_compile.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(lacquer_import STATIC ${sources})
lacquer_target(lacquer_import)
target_link_libraries(lacquer_import
    PUBLIC lacquer::lacquer
    PRIVATE nlohmann_json::nlohmann_json spirv-cross-glsl spirv-cross-core
            glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
