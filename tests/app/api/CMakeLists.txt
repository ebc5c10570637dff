groundtruth_tests(api LINKS groundtruth::groundtruth)
