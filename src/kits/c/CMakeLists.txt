# The C API: a shared library with the static ones inside it.
lacquer_sources(sources)
add_library(lacquer_c SHARED ${sources})
add_library(lacquer::c ALIAS lacquer_c)
lacquer_target(lacquer_c)
# Its hosts need no C++. SOVERSION changes only if one that is already built would break.
set_target_properties(lacquer_c PROPERTIES
    EXPORT_NAME c INTERFACE_COMPILE_FEATURES "" VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(lacquer_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE ..)
target_compile_definitions(lacquer_c PRIVATE LACQUER_BUILDING_C_API LACQUER_VERSION="${PROJECT_VERSION}")
target_link_libraries(lacquer_c PRIVATE lacquer::lacquer lacquer::regress)

# Only lacquer_ names are exported, so a host may have its own glslang, or Lacquer's C++ library. On Windows the header
# sees to that.
if(APPLE)
    target_link_options(lacquer_c PRIVATE "LINKER:-exported_symbol,_lacquer_*")
elseif(NOT WIN32)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    set_property(TARGET lacquer_c PROPERTY LINK_DEPENDS ${exports})
    # With nodelete, dlclose leaves the code in place for OpenMP's threads, which outlive any call.
    target_link_options(lacquer_c PRIVATE "LINKER:--version-script=${exports},--gc-sections,-z,nodelete")
endif()
