pkg_check_modules(TOMLPLUSPLUS REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)
add_subdirectory(math)
groundtruth_module(core PARTS toml USES math LINKS PkgConfig::TOMLPLUSPLUS TBB::tbb)
