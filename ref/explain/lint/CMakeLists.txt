groundtruth_module(lint USES load render judge LINKS TBB::tbb)
