groundtruth_tests(texture USES texture)
groundtruth_for_each_isa(test_texture isa/wide_reads.cpp)
