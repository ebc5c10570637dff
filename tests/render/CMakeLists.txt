groundtruth_tests(render USES render LINKS TBB::tbb)
