groundtruth_tests(maps USES load render LINKS PkgConfig::ZIP)
