lacquer_test(regress lacquer_suite)
foreach(group compare faults pictures report suite)
    lacquer_python_test(regress_${group} ${group}_test.py)
endforeach()
