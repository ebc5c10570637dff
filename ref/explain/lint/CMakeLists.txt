groundtruth_module(lint USES load shade LINKS TBB::tbb)
