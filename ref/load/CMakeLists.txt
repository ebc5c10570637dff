find_package(assimp REQUIRED GLOBAL)
find_package(meshoptimizer REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)
groundtruth_module(load PARTS scene generate mesh faf shader material USES scene compile translate witness
                   LINKS assimp::assimp meshoptimizer::meshoptimizer
                         nlohmann_json::nlohmann_json PkgConfig::ZIP TBB::tbb)
