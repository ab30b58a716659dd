lacquer_test(regress lacquer_suite)
foreach(group blame compare exr_baselines failed_runs faults kept_files pictures report suite)
    lacquer_python_test(regress_${group} ${group}_test.py)
endforeach()
