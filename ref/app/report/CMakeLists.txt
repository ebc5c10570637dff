find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED GLOBAL)
groundtruth_module(report COLD USES diagnose unreal
                   LINKS nlohmann_json::nlohmann_json PkgConfig::DEFLATE PkgConfig::STB pugixml::pugixml)

file(GLOB front_end CONFIGURE_DEPENDS web/*.html web/*.css web/*.js)
groundtruth_embed(gt_report front_end_files ${front_end})
