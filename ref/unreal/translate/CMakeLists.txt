groundtruth_module(translate COLD USES unreal scene)
groundtruth_embed(gt_translate material_library library.hlsl custom.hlsl)
