groundtruth_module(image USES base math)
