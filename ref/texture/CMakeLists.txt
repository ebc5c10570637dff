groundtruth_module(texture USES image LINKS TBB::tbb)
