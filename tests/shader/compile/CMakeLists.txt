groundtruth_tests(compile USES compile)
