find_package(nlohmann_json REQUIRED)
groundtruth_tests(diagnose USES diagnose load LINKS nlohmann_json::nlohmann_json)
