# What the library links. The installed package reads this file too.
find_package(Threads REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(SPIRV-Tools-link CONFIG REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_package(spirv_cross_core CONFIG REQUIRED)
find_package(spirv_cross_glsl CONFIG REQUIRED)
find_package(muparser CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED) # libjpeg-turbo
# Not find_package: Debian's CMake files for OpenEXR fail without its Python bindings.
find_package(PkgConfig REQUIRED)
pkg_check_modules(LacquerOpenEXR REQUIRED QUIET IMPORTED_TARGET GLOBAL OpenEXR>=3.1.3)
pkg_check_modules(LacquerLcms REQUIRED QUIET IMPORTED_TARGET GLOBAL lcms2)
