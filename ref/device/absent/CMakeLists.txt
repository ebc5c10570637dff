groundtruth_module(device COLD USES scene)
groundtruth_embed(gt_device starter_shaders ${starters})
