# The host makes its context with EGL.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_executable(pack_host host.cpp)
    lacquer_target(pack_host)
    target_link_libraries(pack_host PRIVATE lacquer::runtime EGL)
    lacquer_python_test(packs packs_test.py $<TARGET_FILE:pack_host> $<CONFIG>)
endif()
