if(TARGET lacquer_tool)
    lacquer_python_test(glsl_leniency leniency_test.py)
    lacquer_python_test(glsl_preprocessor preprocessor_test.py)
endif()
