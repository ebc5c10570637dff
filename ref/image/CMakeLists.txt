pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET GLOBAL OpenEXR>=3.1)
pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET GLOBAL spng)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
groundtruth_module(image PARTS formats texels USES core
                   LINKS PkgConfig::OPENEXR PkgConfig::SPNG PkgConfig::DEFLATE PkgConfig::STB PkgConfig::TIFF
                         PkgConfig::ZSTD TBB::tbb)
groundtruth_vectorize(gt_image)
