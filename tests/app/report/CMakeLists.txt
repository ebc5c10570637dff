find_package(nlohmann_json REQUIRED)
groundtruth_tests(report USES report LINKS nlohmann_json::nlohmann_json pugixml::pugixml)
