# What the library links. The installed package reads this file too, and there a missing dependency only makes the
# package "not found", so nothing here says REQUIRED. The file that includes this one defines:
#   lacquer_find(PACKAGE ARGUMENT...)     as find_package
#   lacquer_find_module(NAME MODULE)      makes the target PkgConfig::NAME from a pkg-config module
lacquer_find(Threads)
lacquer_find(glm CONFIG)
lacquer_find(SPIRV-Tools CONFIG)
lacquer_find(SPIRV-Tools-opt CONFIG)
lacquer_find(SPIRV-Tools-link CONFIG)
lacquer_find(glslang CONFIG)
lacquer_find(spirv_cross_core CONFIG)
lacquer_find(spirv_cross_glsl CONFIG)
lacquer_find(PNG)
lacquer_find(JPEG) # libjpeg-turbo
lacquer_find(PkgConfig)
# Not find_package: Debian's CMake files for OpenEXR fail without its Python bindings.
lacquer_find_module(LacquerOpenEXR OpenEXR>=3.1.3)
lacquer_find_module(LacquerLcms lcms2)
