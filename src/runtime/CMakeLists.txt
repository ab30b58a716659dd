# Plans chains that are already checked, and runs them. It reads no JSON, no GLSL text and no picture file.
find_package(FastFloat CONFIG REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The library's loader has no globals, and its entry points are renamed, so that a host can have a glad of its own.
set(extensions
    GL_KHR_debug GL_KHR_parallel_shader_compile GL_ARB_clip_control GL_ARB_get_program_binary GL_ARB_invalidate_subdata GL_ARB_texture_storage
    GL_ARB_draw_buffers_blend GL_ARB_internalformat_query GL_ARB_sample_shading GL_ARB_viewport_array
    GL_EXT_clip_control GL_EXT_draw_buffers_indexed GL_OES_draw_buffers_indexed GL_OES_viewport_array)
lacquer_generate_glad(${generated}/glad "${extensions}" --mx)
foreach(entry LoadGLContext LoadGLContextUserPtr LoadGLES2Context LoadGLES2ContextUserPtr)
    list(APPEND gladNames glad${entry}=lacquer${entry})
endforeach()
set_source_files_properties(${generated}/glad/src/gl.c PROPERTIES COMPILE_OPTIONS -w)

add_library(lacquer_runtime_headers INTERFACE)
target_include_directories(lacquer_runtime_headers INTERFACE . include)
target_link_libraries(lacquer_runtime_headers INTERFACE glm::glm)

# Code that runs only when a chain changes is built for size, in a library of its own.
lacquer_sources(planningSources model shader flat plan plan/check plan/lower plan/optimize)
lacquer_sources(sources base gl render)
foreach(inEachFrame model/expression.cpp model/motion.cpp plan/registers.cpp)
    list(FILTER planningSources EXCLUDE REGEX "/${inEachFrame}$")
    list(APPEND sources ${CMAKE_CURRENT_SOURCE_DIR}/${inEachFrame})
endforeach()
# <windows.h> has macros with the names of GL functions.
set_source_files_properties(gl/system_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(lacquer_planning OBJECT ${planningSources})
add_library(lacquer_runtime OBJECT ${sources} ${generated}/glad/src/gl.c)
foreach(part lacquer_planning lacquer_runtime)
    lacquer_target(${part})
    target_compile_definitions(${part} PRIVATE LACQUER_VERSION="${PROJECT_VERSION}")
    target_link_libraries(${part} PRIVATE lacquer_runtime_headers FastFloat::fast_float)
    # Of SPIRV-Cross it reads only the names of SPIR-V's opcodes.
    target_include_directories(${part} SYSTEM PRIVATE $<TARGET_PROPERTY:spirv-cross-core,INTERFACE_INCLUDE_DIRECTORIES>)
    if(NOT MSVC) # So that a host's linker can drop what the host never calls.
        target_compile_options(${part} PRIVATE -ffunction-sections -fdata-sections)
    endif()
endforeach()
if(NOT MSVC)
    target_compile_options(lacquer_planning PRIVATE $<$<CONFIG:Release>:-Os>)
endif()
target_include_directories(lacquer_runtime SYSTEM PRIVATE ${generated}/glad/include)
target_compile_definitions(lacquer_runtime PRIVATE ${gladNames})

add_library(lacquer_no_compiler OBJECT alone/no_compiler.cpp)
lacquer_target(lacquer_no_compiler)
target_link_libraries(lacquer_no_compiler PRIVATE lacquer_runtime_headers)
