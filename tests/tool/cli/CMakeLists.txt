foreach(group authoring bare_shader batch depth_map game idle_options overwriting picture_kinds plan render sequence sweep usage video)
    lacquer_python_test(cli_${group} ${group}_test.py)
endforeach()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES sanitize) # Sanitizers cannot start under its memory cap.
    lacquer_python_test(cli_limits limits_test.py)
endif()
if(UNIX)
    lacquer_python_test(dev_script dev_test.py)
endif()
