groundtruth_tests(material USES load render unreal_writer)
