lacquer_sources(sources)
add_library(lacquer_scene STATIC ${sources})
lacquer_target(lacquer_scene)
target_link_libraries(lacquer_scene PUBLIC lacquer::lacquer lacquer::particles lacquer_gltf PRIVATE lacquer_context)

# Debian builds tinygltf as a library. Elsewhere it is a header, whose implementation is compiled here.
find_path(LACQUER_TINYGLTF_INCLUDE tiny_gltf.h REQUIRED)
find_library(LACQUER_TINYGLTF_LIBRARY tinygltf)
target_include_directories(lacquer_scene SYSTEM PRIVATE ${LACQUER_TINYGLTF_INCLUDE})
if(LACQUER_TINYGLTF_LIBRARY)
    target_link_libraries(lacquer_scene PRIVATE ${LACQUER_TINYGLTF_LIBRARY})
else()
    file(CONFIGURE OUTPUT tiny_gltf.cpp
         CONTENT "#include <fstream>\n#include <nlohmann/json.hpp>\n#define TINYGLTF_IMPLEMENTATION\n#include <tiny_gltf.h>\n")
    target_sources(lacquer_scene PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tiny_gltf.cpp)
    target_compile_definitions(lacquer_scene PRIVATE
        TINYGLTF_NO_INCLUDE_JSON TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE TINYGLTF_NO_FS)
    target_link_libraries(lacquer_scene PRIVATE nlohmann_json::nlohmann_json)
endif()
