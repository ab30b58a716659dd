# Four tiers, each of which can include only those before it: runtime, compiler, kits and tool. The last two get only
# the public headers of the first two.
macro(lacquer_find)
    find_package(${ARGV} REQUIRED)
endmacro()
macro(lacquer_find_module name module)
    pkg_check_modules(${name} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${module})
endmacro()
include(LacquerDependencies)

set(compilerLinks
    spirv-cross-glsl spirv-cross-core
    glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt
    PkgConfig::LacquerOpenEXR PkgConfig::LacquerLcms JPEG::JPEG PNG::PNG Threads::Threads)
add_subdirectory(runtime)
add_subdirectory(compiler)

set(runtimeObjects $<TARGET_OBJECTS:lacquer_runtime> $<TARGET_OBJECTS:lacquer_planning>)
add_library(lacquer STATIC ${runtimeObjects} $<TARGET_OBJECTS:lacquer_compiler>)
add_library(lacquer::lacquer ALIAS lacquer)
lacquer_target(lacquer)
target_include_directories(lacquer PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/runtime/include>)
target_link_libraries(lacquer PUBLIC glm::glm PRIVATE ${compilerLinks} ${CMAKE_DL_LIBS})

# The same API, for a program that loads only packs.
add_library(lacquer_alone STATIC ${runtimeObjects} $<TARGET_OBJECTS:lacquer_no_compiler>)
add_library(lacquer::runtime ALIAS lacquer_alone)
lacquer_target(lacquer_alone)
set_target_properties(lacquer_alone PROPERTIES OUTPUT_NAME lacquer_runtime EXPORT_NAME runtime)
target_include_directories(lacquer_alone PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/runtime/include>)
target_link_libraries(lacquer_alone PUBLIC glm::glm PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(lacquer_alone INTERFACE $<$<PLATFORM_ID:Linux,Android>:LINKER:--gc-sections>)

add_subdirectory(kits/console)
add_subdirectory(kits/gltf)
add_subdirectory(kits/animation)
add_subdirectory(kits/bake)
add_subdirectory(kits/particles)
add_subdirectory(kits/regress)
add_subdirectory(kits/c)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT LACQUER_INSTALL)
    set_target_properties(lacquer_alone lacquer_no_compiler lacquer_animation lacquer_bake lacquer_c lacquer_console
                          lacquer_gltf lacquer_particles lacquer_regress
                          PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(LACQUER_BUILD_TOOL)
    add_subdirectory(tool)
endif()
