groundtruth_tests(image USES compare LINKS PkgConfig::OPENEXR PkgConfig::DEFLATE PkgConfig::STB
                  PkgConfig::TIFF PkgConfig::ZSTD)
