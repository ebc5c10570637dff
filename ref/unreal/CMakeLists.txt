groundtruth_module(unreal COLD PARTS package USES core LINKS PkgConfig::UTF8PROC)
add_subdirectory(translate)
