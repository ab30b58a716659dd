# The outside program makes its context with EGL.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND LACQUER_INSTALL)
    lacquer_python_test(embedding embedding_test.py
        ${CMAKE_COMMAND} ${lacquer_BINARY_DIR} $<TARGET_FILE:lacquer> "-G${CMAKE_GENERATOR}"
        "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
        "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}")
endif()
