cmake_minimum_required(VERSION 3.22)
project(lacquer VERSION 0.1.0 DESCRIPTION "An OpenGL compositor that compiles its chains" LANGUAGES C CXX)

option(LACQUER_BUILD_TOOL "Build the lacquer command" ${PROJECT_IS_TOP_LEVEL})
option(LACQUER_BUILD_TESTS "Build the tests and examples; needs the tool" ${LACQUER_BUILD_TOOL})
option(LACQUER_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(LacquerTarget)
include(LacquerGlad)

add_subdirectory(src)
if(LACQUER_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
    include(LacquerPackage)
endif()
