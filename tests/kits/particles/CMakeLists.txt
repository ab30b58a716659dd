lacquer_test(particles lacquer::particles lacquer_context)
target_sources(particles_tests PRIVATE ${lacquer_SOURCE_DIR}/tests/runtime/library/spy.cpp)
lacquer_python_test(particles_files files_test.py)
