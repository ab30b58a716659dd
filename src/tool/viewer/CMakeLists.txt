find_package(fmt CONFIG REQUIRED)
find_package(glfw3 CONFIG REQUIRED)
find_package(imgui CONFIG QUIET) # As vcpkg has it; distributions have a pkg-config file.
if(NOT imgui_FOUND)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
    find_path(LACQUER_IMGUI_BACKENDS imgui_impl_glfw.h HINTS ${IMGUI_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)
    target_include_directories(PkgConfig::IMGUI INTERFACE ${LACQUER_IMGUI_BACKENDS})
    target_link_libraries(PkgConfig::IMGUI INTERFACE glfw ${CMAKE_DL_LIBS})
    add_library(imgui::imgui ALIAS PkgConfig::IMGUI)
endif()

lacquer_sources(sources . particles ui)
add_library(lacquer_viewer STATIC ${sources})
lacquer_target(lacquer_viewer)
target_link_libraries(lacquer_viewer
    PUBLIC lacquer_stage lacquer_animation lacquer_bake
    PRIVATE lacquer::console lacquer_suite imgui::imgui fmt::fmt)
# A frame's time is in the driver, so the optimiser would only slow the build.
target_compile_options(lacquer_viewer PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Og>)
