groundtruth_tests(image PARTS formats texels USES compare
                  LINKS PkgConfig::OPENEXR PkgConfig::DEFLATE PkgConfig::STB PkgConfig::TIFF PkgConfig::ZSTD)
