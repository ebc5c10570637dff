groundtruth_tests(judge PARTS golden USES report LINKS TBB::tbb)
