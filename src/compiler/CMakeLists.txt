# Turns what authors write into the checked data that the runtime plans.
find_package(nlohmann_json CONFIG REQUIRED)
find_path(LACQUER_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(lacquer_compiler_headers INTERFACE)
target_include_directories(lacquer_compiler_headers INTERFACE .)
target_link_libraries(lacquer_compiler_headers INTERFACE lacquer_runtime_headers)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
lacquer_embed(${generated}/builtins.inc ${PROJECT_SOURCE_DIR} compositors/* shaders/* assets/*)

# What the disk cache holds is good only for the build that saved it.
set(buildId ${CMAKE_CURRENT_BINARY_DIR}/build_id)
file(GLOB_RECURSE hashed CONFIGURE_DEPENDS *.[ch]pp ../runtime/*.[ch]pp)
list(JOIN hashed "\n" lines)
file(CONFIGURE OUTPUT ${buildId}.txt CONTENT "${lines}\n")
add_custom_command(
    OUTPUT ${buildId}.cpp
    COMMAND ${CMAKE_COMMAND} -DLIST=${buildId}.txt -DOUTPUT=${buildId}.cpp
            "-DSALT=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SIZEOF_VOID_P} ${glslang_VERSION}"
            -P ${PROJECT_SOURCE_DIR}/cmake/HashFiles.cmake
    DEPENDS ${hashed} ${buildId}.txt ${PROJECT_SOURCE_DIR}/cmake/HashFiles.cmake
    COMMENT "Naming this build"
    VERBATIM)

lacquer_sources(sources check format glsl image import import/* library)
# glslang and SPIRV-Cross each have a spirv.hpp, with one include guard.
set_source_files_properties(glsl/front_end.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(lacquer_compiler OBJECT ${sources} ${buildId}.cpp ${generated}/builtins.inc)
lacquer_target(lacquer_compiler)
target_include_directories(lacquer_compiler PRIVATE ${generated})
target_include_directories(lacquer_compiler SYSTEM PRIVATE ${LACQUER_STB_INCLUDE_DIR})
target_link_libraries(lacquer_compiler PRIVATE lacquer_compiler_headers nlohmann_json::nlohmann_json ${compilerLinks})
