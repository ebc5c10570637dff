find_package(nlohmann_json REQUIRED)
groundtruth_tests(exchange PARTS capture export USES diagnose LINKS nlohmann_json::nlohmann_json)
