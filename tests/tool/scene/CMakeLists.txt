lacquer_test(scene lacquer_scene lacquer_context)
lacquer_python_test(scene_gltf gltf_test.py)
