find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
groundtruth_module(diagnose COLD PARTS bindings USES judge LINKS Eigen3::Eigen nlohmann_json::nlohmann_json TBB::tbb)
