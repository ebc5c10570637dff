find_package(xsimd REQUIRED)
groundtruth_module(compare USES image LINKS TBB::tbb)
# Debian's xsimd target links xtl, which it neither needs nor defines.
target_include_directories(gt_compare SYSTEM PRIVATE ${xsimd_INCLUDE_DIRS})
groundtruth_vectorize(gt_compare)
groundtruth_for_each_isa(gt_compare isa/wide_flip.cpp)
