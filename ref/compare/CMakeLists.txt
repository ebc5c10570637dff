find_package(xsimd REQUIRED GLOBAL)
groundtruth_module(compare USES image LINKS TBB::tbb xsimd)
groundtruth_vectorize(gt_compare)
