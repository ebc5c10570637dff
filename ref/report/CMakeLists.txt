find_package(nlohmann_json REQUIRED)
groundtruth_module(report COLD USES base image
                   LINKS nlohmann_json::nlohmann_json PkgConfig::DEFLATE PkgConfig::STB)

file(GLOB front_end CONFIGURE_DEPENDS web/*.html web/*.css web/*.js)
groundtruth_embed(gt_report front_end_files ${front_end})
