lacquer_test(image PkgConfig::LacquerOpenEXR)
if(TARGET lacquer_tool)
    lacquer_python_test(image_profiles profiles_test.py)
endif()
