pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET GLOBAL sleef)
groundtruth_module(math LINKS PkgConfig::SLEEF)
