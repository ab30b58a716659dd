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

# On Mesa's other drivers that need no GPU. Not every distribution builds them, so a driver that is absent is skipped.
function(add_driver_suite driver)
    lacquer_add_suite(frames_${driver} ../frames/builtins.json)
    set_tests_properties(frames_${driver} PROPERTIES
        ENVIRONMENT "LACQUER_GL=;LACQUER_DEVICE=${driver};${ARGN}"
        SKIP_REGULAR_EXPRESSION "error: no OpenGL;error: LACQUER_DEVICE is")
endfunction()
add_driver_suite(softpipe GALLIUM_DRIVER=softpipe)
# Zink runs OpenGL on Vulkan, and with this setting takes lavapipe for that.
add_driver_suite(zink MESA_LOADER_DRIVER_OVERRIDE=zink LIBGL_ALWAYS_SOFTWARE=1)
lacquer_python_test(driver_agreement agreement_test.py)

# A device such as a Raspberry Pi, whose desktop OpenGL is too old, gets the newest OpenGL ES that it has.
set(esOnly LACQUER_GL= MESA_GL_VERSION_OVERRIDE=3.1)
lacquer_add_suite(frames_es_only ../frames/builtins.json)
add_test(NAME library_es_only COMMAND library_tests --gtest_filter=*Drivers.*:*Embedding.*:*Hosts.*:*Depth*
         WORKING_DIRECTORY ${lacquer_SOURCE_DIR})
set_property(TEST frames_es_only library_es_only PROPERTY ENVIRONMENT ${esOnly})

lacquer_python_test(environment environment_test.py ${CMAKE_COMMAND} ${CMAKE_CTEST_COMMAND})
