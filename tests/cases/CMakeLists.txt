lacquer_python_test(cases run $<TARGET_FILE:lacquer_tool>)
