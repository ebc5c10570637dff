groundtruth_tests(compare USES compare render)
