pkg_check_modules(TOMLPLUSPLUS REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
add_subdirectory(math)
groundtruth_module(core PARTS toml ${GROUNDTRUTH_SYSTEM} USES math
                   LINKS PkgConfig::TOMLPLUSPLUS PkgConfig::UTF8PROC TBB::tbb $<$<PLATFORM_ID:Windows>:ws2_32>)
