groundtruth_module(gpu COLD USES scene)
groundtruth_embed(gt_gpu starter_shaders ${starters})
