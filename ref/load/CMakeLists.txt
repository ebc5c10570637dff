find_package(assimp REQUIRED GLOBAL)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)
groundtruth_module(load USES scene math LINKS assimp::assimp PkgConfig::TOML TBB::tbb)
