pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET GLOBAL OpenEXR>=3.1)
pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET GLOBAL spng)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
groundtruth_module(image PARTS formats texels USES core
                   LINKS PkgConfig::OPENEXR PkgConfig::SPNG PkgConfig::DEFLATE PkgConfig::STB TBB::tbb)
groundtruth_vectorize(gt_image)
