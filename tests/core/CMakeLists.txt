groundtruth_tests(core USES core)
