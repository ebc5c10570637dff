groundtruth_tests(check USES report LINKS pugixml::pugixml TBB::tbb)
