groundtruth_tests(report USES report)
