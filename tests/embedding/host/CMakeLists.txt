# Someone else's project, with a glad, an stb and an nlohmann-json of its own. It is no part of Lacquer's build.
cmake_minimum_required(VERSION 3.22)
project(host CXX)

if(FROM_GIT)
    include(FetchContent)
    FetchContent_Declare(lacquer GIT_REPOSITORY ${FROM_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(lacquer)
elseif(FROM_FOLDER)
    # FetchContent builds in the same place, so that the library is compiled once for both.
    add_subdirectory(${FROM_FOLDER} _deps/lacquer-build)
else()
    find_package(lacquer 0.1 REQUIRED)
    add_executable(extras extras.cpp)
    target_link_libraries(extras PRIVATE lacquer::animation lacquer::console lacquer::regress)
    add_custom_command(TARGET extras POST_BUILD COMMAND extras COMMAND lacquer::tool --version)
endif()

find_package(nlohmann_json CONFIG REQUIRED)
find_path(STB stb_image.h PATH_SUFFIXES stb REQUIRED)
add_custom_command(OUTPUT glad/include/glad/gl.h
    COMMAND glad --quiet --reproducible --api gl:core=3.3 --extensions GL_KHR_debug --out-path glad c --header-only --mx)

add_executable(host main.cpp glad/include/glad/gl.h)
target_include_directories(host PRIVATE ${PROJECT_BINARY_DIR}/glad/include ${STB})
target_link_libraries(host PRIVATE lacquer::lacquer nlohmann_json::nlohmann_json EGL)
