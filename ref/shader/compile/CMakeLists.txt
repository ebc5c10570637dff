find_package(SPIRV-Tools CONFIG REQUIRED GLOBAL)
find_package(SPIRV-Tools-opt CONFIG REQUIRED GLOBAL)
find_package(SPIRV-Tools-link CONFIG REQUIRED GLOBAL)
find_package(glslang CONFIG REQUIRED GLOBAL)

groundtruth_module(compile COLD PARTS bytecode hlsl USES scene
                   LINKS glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
                         SPIRV-Tools-static)

# SPIR-V's header hides its table of results without this.
target_compile_definitions(gt_compile PRIVATE SPV_ENABLE_UTILITY_CODE)
# glslang is built without the type information that this check of UndefinedBehaviorSanitizer links against.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*undefined")
  target_compile_options(gt_compile PRIVATE -fno-sanitize=vptr)
endif()
