groundtruth_module(program COLD USES scene LINKS SPIRV-Tools-static PkgConfig::OPENEXR)
