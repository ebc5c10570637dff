groundtruth_tests(shade USES shade)
