find_package(nlohmann_json REQUIRED)
find_package(spirv_cross_core CONFIG REQUIRED GLOBAL)
find_package(spirv_cross_glsl CONFIG REQUIRED GLOBAL)
pkg_check_modules(TINYGLTF REQUIRED IMPORTED_TARGET GLOBAL tinygltf)
groundtruth_module(exchange COLD PARTS capture export import USES load program render
                   LINKS nlohmann_json::nlohmann_json PkgConfig::TINYGLTF spirv-cross-glsl TBB::tbb)
# SPIRV-Cross has its own copy of the SPIR-V header, under the same guard.
set_source_files_properties(import/readable_spirv.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB scripts CONFIGURE_DEPENDS import/dump_frame.py import/frame_dump/*.py)
groundtruth_embed(gt_exchange import_scripts ${scripts})
