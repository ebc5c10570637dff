# Included by each library's project(). SPIRV-Tools precompiles its headers only for Visual Studio.
if(PROJECT_NAME STREQUAL "spirv-tools")
  cmake_language(DEFER CALL target_precompile_headers SPIRV-Tools-opt PRIVATE source/opt/pch_source_opt.h)
  cmake_language(DEFER CALL target_precompile_headers SPIRV-Tools-static PRIVATE source/pch_source.h)
endif()
