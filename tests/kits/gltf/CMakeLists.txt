lacquer_test(gltf lacquer_gltf)
