lacquer_test(effects lacquer_context lacquer_regress)
lacquer_python_test(lut lut_test.py)
lacquer_python_test(effect_docs docs_test.py)
lacquer_python_test(effect_hard_cases hard_cases_test.py)
