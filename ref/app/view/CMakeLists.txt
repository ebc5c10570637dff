find_package(nlohmann_json REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
groundtruth_module(view COLD USES report lint
                   LINKS nlohmann_json::nlohmann_json PkgConfig::HTTPLIB)
