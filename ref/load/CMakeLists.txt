find_package(assimp REQUIRED GLOBAL)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)
groundtruth_module(load USES scene math LINKS assimp::assimp PkgConfig::TOML PkgConfig::ZIP TBB::tbb)
