groundtruth_tests(evaluate USES compile render)
