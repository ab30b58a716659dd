# The frame suite again, on the oldest contexts that Lacquer supports. `LACQUER_GL=es ./dev test` and the
# like run every test on one of them.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()
foreach(gl 3.3 4.1 es)
    lacquer_add_suite(frames_gl_${gl} ../frames/builtins.json)
    set_property(TEST frames_gl_${gl} PROPERTY ENVIRONMENT LACQUER_GL=${gl})
endforeach()

# Only from 3.2 does OpenGL ES multisample.
add_test(NAME library_es_3.2 COMMAND library_tests --gtest_filter=*ampled*:*Sample* WORKING_DIRECTORY ${lacquer_SOURCE_DIR})
set_property(TEST library_es_3.2 PROPERTY ENVIRONMENT LACQUER_GL=es MESA_GLES_VERSION_OVERRIDE=3.2)
