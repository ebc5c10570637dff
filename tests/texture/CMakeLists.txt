groundtruth_tests(texture USES texture)
