# `cmake --install` gives the libraries, their headers, the tool, and the package that find_package(lacquer) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(packageFolder ${CMAKE_INSTALL_LIBDIR}/cmake/lacquer)

install(TARGETS lacquer lacquer_console lacquer_regress EXPORT lacquer INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/include/ src/console/include/ src/regress/include/ TYPE INCLUDE)
if(LACQUER_BUILD_TOOL)
    set_target_properties(lacquer_tool PROPERTIES EXPORT_NAME tool)
    install(TARGETS lacquer_tool EXPORT lacquer)
endif()
install(FILES assets/lacquer.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/lacquer)
install(FILES LICENSE README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

get_target_property(regressLinks lacquer_regress LINK_LIBRARIES)
if(OpenMP::OpenMP_CXX IN_LIST regressLinks)
    set(findOpenMp "find_package(OpenMP REQUIRED COMPONENTS CXX)")
endif()
file(CONFIGURE OUTPUT package/lacquerConfig.cmake @ONLY CONTENT [[
include(${CMAKE_CURRENT_LIST_DIR}/LacquerDependencies.cmake)
@findOpenMp@
include(${CMAKE_CURRENT_LIST_DIR}/lacquerTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/LacquerSuite.cmake)
]])
write_basic_package_version_file(package/lacquerConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT lacquer NAMESPACE lacquer:: FILE lacquerTargets.cmake DESTINATION ${packageFolder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${packageFolder})
install(FILES cmake/LacquerDependencies.cmake cmake/LacquerSuite.cmake DESTINATION ${packageFolder})
