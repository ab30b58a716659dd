include(LacquerDependencies)
find_package(FastFloat CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(LACQUER_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB_RECURSE builtins CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/compositors/* ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/assets/*)
list(JOIN builtins "\n" lines)
file(CONFIGURE OUTPUT ${generated}/builtins.txt CONTENT "${lines}\n")
list(TRANSFORM builtins PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(
    OUTPUT ${generated}/builtins.inc
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST=${generated}/builtins.txt
            -DOUTPUT=${generated}/builtins.inc -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake
    DEPENDS ${builtins} ${generated}/builtins.txt ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake
    COMMENT "Embedding the built-in files"
    VERBATIM)

# The library's loader has no globals, and its entry points are renamed, so that a host can have a glad of its own.
lacquer_generate_glad(${generated}/glad
    "GL_KHR_debug;GL_ARB_clip_control;GL_ARB_get_program_binary;GL_ARB_invalidate_subdata;GL_ARB_texture_storage" --mx)
foreach(entry LoadGLContext LoadGLContextUserPtr LoadGLES2Context LoadGLES2ContextUserPtr)
    list(APPEND gladNames glad${entry}=lacquer${entry})
endforeach()
set_source_files_properties(${generated}/glad/src/gl.c PROPERTIES COMPILE_OPTIONS -w)

lacquer_sources(sources base format shader plan gl render image)
# glslang and SPIRV-Cross each have a spirv.hpp, with one include guard.
set_source_files_properties(shader/front_end.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(lacquer STATIC ${sources} ${generated}/builtins.inc ${generated}/glad/src/gl.c)
add_library(lacquer::lacquer ALIAS lacquer)
lacquer_target(lacquer)
target_include_directories(lacquer PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE ${generated})
target_include_directories(lacquer SYSTEM PRIVATE ${generated}/glad/include ${LACQUER_STB_INCLUDE_DIR})
target_compile_definitions(lacquer PRIVATE ${gladNames} LACQUER_VERSION="${PROJECT_VERSION}")
target_link_libraries(lacquer
    PUBLIC glm::glm
    PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:FastFloat::fast_float>
            muparser::muparser spirv-cross-glsl spirv-cross-core
            glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt
            PkgConfig::LacquerOpenEXR JPEG::JPEG PNG::PNG)

add_subdirectory(console)
add_subdirectory(regress)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT LACQUER_INSTALL)
    set_target_properties(lacquer_console lacquer_regress PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(LACQUER_BUILD_TOOL)
    # The parts of the tool, one a line.
    add_subdirectory(context)
    add_subdirectory(scene)
    add_subdirectory(import)
    add_subdirectory(stage)
    add_subdirectory(viewer)
    add_subdirectory(cli)
endif()
