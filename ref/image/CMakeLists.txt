find_package(OpenEXR 3.1 REQUIRED GLOBAL)
pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET GLOBAL spng)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
groundtruth_module(image USES base math
                   LINKS OpenEXR::OpenEXR PkgConfig::SPNG PkgConfig::DEFLATE PkgConfig::STB TBB::tbb)
groundtruth_vectorize(gt_image)
