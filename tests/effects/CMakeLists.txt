lacquer_test(effects lacquer_context)
lacquer_python_test(lut test_lut.py)
lacquer_python_test(effect_docs test_docs.py)
