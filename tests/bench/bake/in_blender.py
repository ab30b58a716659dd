"""Runs inside Blender: bakes the lawn's occlusion with Cycles, and saves it with the processor time that it took."""
import sys
import time

import bpy
import numpy as np

np.bool = bool  # Blender 3.4's importer uses this name, which numpy has dropped.
model, output, size, samples, distance = sys.argv[sys.argv.index("--") + 1:]

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)
scene = bpy.context.scene
scene.render.engine = "CYCLES"
scene.cycles.samples = int(samples)
scene.cycles.use_adaptive_sampling = False
scene.cycles.use_denoising = False
scene.cycles.transparent_max_bounces = 256
scene.world = bpy.data.worlds.new("Sky")
scene.world.light_settings.distance = float(distance)

lawn = bpy.data.objects["Lawn"]
image = bpy.data.images.new("Occlusion", int(size), int(size), float_buffer=True, is_data=True)
nodes = lawn.active_material.node_tree.nodes
nodes.active = nodes.new("ShaderNodeTexImage")
nodes.active.image = image
bpy.ops.object.select_all(action="DESELECT")
lawn.select_set(True)
bpy.context.view_layer.objects.active = lawn

start = time.process_time()
bpy.ops.object.bake(type="AO", uv_layer=lawn.data.uv_layers[1].name)
seconds = time.process_time() - start
np.savez(output, sky=np.reshape(image.pixels[:], (int(size), int(size), 4))[::-1, :, 0], seconds=seconds)
