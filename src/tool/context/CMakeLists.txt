find_package(glfw3 CONFIG REQUIRED)

set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
lacquer_generate_glad(${glad}
    "GL_KHR_debug;GL_ARB_clip_control;GL_ARB_texture_storage;GL_EXT_texture_filter_anisotropic;GL_EXT_color_buffer_float")
set_source_files_properties(${glad}/src/gl.c PROPERTIES COMPILE_OPTIONS -w)

add_library(lacquer_context STATIC context.cpp program.cpp window.cpp ${glad}/src/gl.c)
lacquer_target(lacquer_context)
target_include_directories(lacquer_context SYSTEM PUBLIC ${glad}/include)
target_include_directories(lacquer_context PUBLIC ..)
target_compile_definitions(lacquer_context PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(lacquer_context PUBLIC lacquer::lacquer glfw)

if(UNIX AND NOT APPLE)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(EGL REQUIRED IMPORTED_TARGET GLOBAL egl)
    target_sources(lacquer_context PRIVATE headless_egl.cpp)
    target_link_libraries(lacquer_context PRIVATE PkgConfig::EGL)
else()
    target_sources(lacquer_context PRIVATE headless_glfw.cpp)
endif()
