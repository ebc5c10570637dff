groundtruth_tests(rvt USES rvt)
