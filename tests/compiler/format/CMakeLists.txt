if(TARGET lacquer_tool)
    lacquer_python_test(file_kind file_kind_test.py)
endif()
