add_library(gt_shade INTERFACE)
target_link_libraries(gt_shade INTERFACE gt_math)
