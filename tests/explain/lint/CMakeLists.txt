groundtruth_tests(lint USES lint)
