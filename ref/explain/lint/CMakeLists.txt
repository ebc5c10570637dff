groundtruth_module(lint USES load render LINKS TBB::tbb)
