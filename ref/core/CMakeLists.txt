pkg_check_modules(TOMLPLUSPLUS REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
find_library(B64 b64 REQUIRED)
add_subdirectory(math)
groundtruth_module(core PARTS toml ${GROUNDTRUTH_SYSTEM} USES math
                   LINKS ${B64} PkgConfig::TOMLPLUSPLUS PkgConfig::UTF8PROC TBB::tbb $<$<PLATFORM_ID:Windows>:ws2_32>)
