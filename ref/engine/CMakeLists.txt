find_package(nlohmann_json REQUIRED)
groundtruth_module(engine COLD USES compare load LINKS nlohmann_json::nlohmann_json TBB::tbb)
