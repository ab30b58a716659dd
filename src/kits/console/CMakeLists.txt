find_package(FastFloat CONFIG REQUIRED)
find_package(Threads REQUIRED)

lacquer_sources(sources)
add_library(lacquer_console STATIC ${sources})
add_library(lacquer::console ALIAS lacquer_console)
lacquer_target(lacquer_console)
set_target_properties(lacquer_console PROPERTIES EXPORT_NAME console)
target_include_directories(lacquer_console PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE ..)
target_link_libraries(lacquer_console
    PRIVATE Threads::Threads $<BUILD_INTERFACE:FastFloat::fast_float> $<$<PLATFORM_ID:Windows>:ws2_32>)
