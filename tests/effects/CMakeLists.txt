lacquer_test(effects lacquer_context lacquer_regress)
# With an empty shader cache most of the time goes into llvmpipe's optimiser, which frames this small never repay.
set_property(TEST effects APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt)
lacquer_python_test(lut lut_test.py)
lacquer_python_test(effect_docs docs_test.py)
lacquer_python_test(effect_hard_cases hard_cases_test.py)
