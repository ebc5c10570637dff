groundtruth_tests(unreal USES unreal unreal_writer)
