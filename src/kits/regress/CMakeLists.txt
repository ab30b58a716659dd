find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenMP COMPONENTS CXX)

set(page ${CMAKE_CURRENT_BINARY_DIR}/report_page)
# reports.cpp takes them in this order.
set(page_files report.html report.css report.js values.js zoom.js)
list(JOIN page_files "\n" page_list)
file(CONFIGURE OUTPUT ${page}.txt CONTENT "${page_list}\n")
list(TRANSFORM page_files PREPEND page/)
add_custom_command(
    OUTPUT ${page}.inc
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR}/page -DLIST=${page}.txt -DOUTPUT=${page}.inc
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake
    DEPENDS ${page_files}
    VERBATIM)

lacquer_sources(sources)
add_library(lacquer_regress STATIC ${sources} ${page}.inc)
add_library(lacquer::regress ALIAS lacquer_regress)
lacquer_target(lacquer_regress)
set_target_properties(lacquer_regress PROPERTIES EXPORT_NAME regress)
target_include_directories(lacquer_regress
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(lacquer_regress PUBLIC lacquer::lacquer PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Without OpenMP the metrics run on one core.
if(OpenMP_CXX_FOUND AND NOT MSVC)
    target_link_libraries(lacquer_regress PRIVATE OpenMP::OpenMP_CXX)
endif()
if(NOT MSVC)
    # A loop with a square root or a choice is vectorised only if it need not set errno or raise exceptions.
    set_source_files_properties(damage.cpp flip.cpp PROPERTIES
        COMPILE_OPTIONS "-fopenmp-simd;-fno-math-errno;-fno-trapping-math;-Wno-unknown-pragmas")
endif()

include(LacquerSuite)
