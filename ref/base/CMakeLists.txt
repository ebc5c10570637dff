groundtruth_module(base)
