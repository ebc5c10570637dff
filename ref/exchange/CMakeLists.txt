find_package(nlohmann_json REQUIRED)
groundtruth_module(exchange COLD PARTS capture export USES load LINKS nlohmann_json::nlohmann_json TBB::tbb)
