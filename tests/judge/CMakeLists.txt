groundtruth_tests(judge USES report LINKS pugixml::pugixml TBB::tbb)
