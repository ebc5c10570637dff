groundtruth_tests(wiring USES wiring unreal_writer)
