groundtruth_tests(raster USES raster)
