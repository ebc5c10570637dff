file(GLOB starters CONFIGURE_DEPENDS starters/*)
if(NOT GROUNDTRUTH_GPU)
  add_subdirectory(absent)
  return()
endif()

# libepoxy opens EGL and OpenGL at run time, and the rest is static, so the program starts without them.
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET GLOBAL epoxy)
find_package(SPIRV-Tools CONFIG REQUIRED GLOBAL)
find_package(SPIRV-Tools-opt CONFIG REQUIRED GLOBAL)
find_package(spirv_cross_core CONFIG REQUIRED GLOBAL)
find_package(spirv_cross_glsl CONFIG REQUIRED GLOBAL)

groundtruth_module(device COLD PARTS calibrate user ${GROUNDTRUTH_SYSTEM} USES scene witness
                   LINKS PkgConfig::EPOXY ${CMAKE_DL_LIBS} spirv-cross-glsl SPIRV-Tools-opt TBB::tbb)

groundtruth_embed(gt_device starter_shaders ${starters})

# SPIRV-Tools is built without the type information that this check of UndefinedBehaviorSanitizer links against.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*undefined")
  target_compile_options(gt_device PRIVATE -fno-sanitize=vptr)
endif()
