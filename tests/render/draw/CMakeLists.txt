groundtruth_tests(draw USES load render LINKS TBB::tbb)
