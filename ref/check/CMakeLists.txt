pkg_check_modules(TOMLPLUSPLUS REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)
groundtruth_module(check USES render engine LINKS PkgConfig::TOMLPLUSPLUS TBB::tbb)

file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/profiles/*.toml)
groundtruth_embed(gt_check profile_files ${profiles})
