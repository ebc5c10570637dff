groundtruth_module(lint USES load render wiring judge LINKS TBB::tbb)
