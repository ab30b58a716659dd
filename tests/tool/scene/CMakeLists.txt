lacquer_test(scene lacquer_scene lacquer_context lacquer_bake)
target_compile_definitions(scene_tests PRIVATE LACQUER_EMBREE=${LACQUER_EMBREE})
lacquer_python_test(scene_gltf gltf_test.py)
