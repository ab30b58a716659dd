# Installs the C API: the shared library, its headers, and its files for pkg-config and CMake. They are the component
# `c`, so `cmake --install build --component c` installs them alone.
install(TARGETS lacquer_c EXPORT lacquerC COMPONENT c INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/kits/c/include/ TYPE INCLUDE COMPONENT c)
install(EXPORT lacquerC NAMESPACE lacquer:: FILE lacquerCTargets.cmake DESTINATION ${packageFolder} COMPONENT c)

# The file finds the prefix from its own place, so that an installation can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE prefixFromPcFile)
cmake_path(APPEND pcLibFolder [[${prefix}]] ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pcIncludeFolder [[${prefix}]] ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(src/kits/c/lacquer.pc.in lacquer.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lacquer.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT c)
