if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    lacquer_python_test(examples examples_test.py $<TARGET_FILE_DIR:minimal>)
endif()
