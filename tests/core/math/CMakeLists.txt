find_package(rapidcheck REQUIRED)
groundtruth_tests(math USES math shade LINKS rapidcheck)
