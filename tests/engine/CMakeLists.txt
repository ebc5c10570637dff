find_package(nlohmann_json REQUIRED)
groundtruth_tests(engine USES diagnose engine LINKS nlohmann_json::nlohmann_json)
