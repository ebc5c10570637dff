add_subdirectory(compare)
groundtruth_module(judge PARTS golden USES compare render exchange LINKS TBB::tbb)

file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/profiles/*.toml)
groundtruth_embed(gt_judge profile_files ${profiles})
