groundtruth_module(rvt USES scene LINKS TBB::tbb)
groundtruth_hot(gt_rvt)
