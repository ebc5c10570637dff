groundtruth_module(raster USES scene)
groundtruth_hot(gt_raster)
