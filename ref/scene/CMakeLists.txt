groundtruth_module(scene USES texture)
