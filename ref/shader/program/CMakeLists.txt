groundtruth_module(program COLD USES compile LINKS SPIRV-Tools-static PkgConfig::OPENEXR)
