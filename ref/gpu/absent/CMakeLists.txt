groundtruth_module(gpu COLD USES scene)
