# Reads, edits and writes glTF files for the other kits and the tool. Its headers are not installed.
find_package(nlohmann_json CONFIG REQUIRED)

lacquer_sources(sources)
add_library(lacquer_gltf STATIC ${sources})
lacquer_target(lacquer_gltf)
set_target_properties(lacquer_gltf PROPERTIES EXPORT_NAME gltf)
target_include_directories(lacquer_gltf PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(lacquer_gltf PUBLIC lacquer::lacquer $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
