# `cmake --build build --target frames_update` approves what has changed.
lacquer_add_suite(frames builtins.json)
lacquer_python_test(frames_coverage coverage_test.py)
