# The libraries that ../libraries.txt marks as plain, and those that are only headers.
cmake_minimum_required(VERSION 3.25)
project(plain LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
set(prefix ${CMAKE_INSTALL_PREFIX})
set(made ${PROJECT_BINARY_DIR})
include_directories(${prefix}/include ${made})

# plain(NAME [FILES glob...] [EXCEPT regex] [INCLUDE folder...] [DEFINE macro...] [HEADERS folder] [LINK library...]
#       [TARGET name])
# Builds the FILES, if any, and describes the result to pkg-config or, given a TARGET, to find_package.
function(plain name)
  cmake_parse_arguments(arg "" "EXCEPT;HEADERS;TARGET" "FILES;INCLUDE;DEFINE;LINK" ${ARGN})
  if(arg_FILES)
    list(TRANSFORM arg_FILES PREPEND ${SOURCES}/ REGEX "^[^/]")
    list(TRANSFORM arg_INCLUDE PREPEND ${SOURCES}/)
    file(GLOB_RECURSE files ${arg_FILES})
    if(arg_EXCEPT)
      list(FILTER files EXCLUDE REGEX ${arg_EXCEPT})
    endif()
    add_library(${name} STATIC ${files})
    target_include_directories(${name} PRIVATE ${arg_INCLUDE})
    target_compile_definitions(${name} PRIVATE ${arg_DEFINE})
    install(TARGETS ${name})
    list(PREPEND arg_LINK ${name})
  endif()
  list(TRANSFORM arg_LINK PREPEND -l)
  list(JOIN arg_LINK " " libraries)
  if(arg_TARGET)
    file(CONFIGURE OUTPUT ${name}Config.cmake @ONLY CONTENT [[
if(NOT TARGET @arg_TARGET@)
  add_library(@arg_TARGET@ INTERFACE IMPORTED)
  target_include_directories(@arg_TARGET@ INTERFACE "@prefix@/include/@arg_HEADERS@")
  target_link_directories(@arg_TARGET@ INTERFACE "@prefix@/lib")
  target_link_libraries(@arg_TARGET@ INTERFACE @libraries@)
endif()
]])
    install(FILES ${made}/${name}Config.cmake DESTINATION lib/cmake/${name})
  else()
    file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
Name: @name@
Description: @name@
Version: 999
Cflags: -I"@prefix@/include" -I"@prefix@/include/@arg_HEADERS@" -I"@prefix@/include/Imath" -DSLEEF_STATIC_LIBS -DSPNG_STATIC -DUTF8PROC_STATIC
Libs: -L"@prefix@/lib" @libraries@
]])
    install(FILES ${made}/${name}.pc DESTINATION lib/pkgconfig)
  endif()
endfunction()

function(run)
  execute_process(${ARGN} WORKING_DIRECTORY ${made} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

plain(CLI11 TARGET CLI11::CLI11)
plain(Eigen3 TARGET Eigen3::Eigen HEADERS eigen3)
plain(nlohmann_json TARGET nlohmann_json::nlohmann_json)
plain(xsimd TARGET xsimd)
plain(tomlplusplus)
plain(cpp-httplib LINK ws2_32)
install(FILES ${SOURCES}/cpp-httplib/httplib.h TYPE INCLUDE)

# Built already. Their own descriptions suit only their shared libraries.
plain(OpenEXR HEADERS OpenEXR LINK OpenEXR-3_1 IlmThread-3_1 Iex-3_1 Imath-3_1 z)
plain(libtiff-4 LINK tiff jpeg z)
plain(libzip LINK zip z)

plain(b64 FILES libb64/src/c*code.c)
plain(libdeflate FILES libdeflate/lib/*.c)
plain(libutf8proc FILES utf8proc/utf8proc.c EXCEPT /test/ DEFINE UTF8PROC_STATIC)
plain(libzstd FILES libzstd/lib/common/*.c libzstd/lib/decompress/*.c DEFINE ZSTD_DISABLE_ASM)
plain(spng FILES libspng/spng/spng.c DEFINE SPNG_STATIC LINK z)

file(CONFIGURE OUTPUT stb.c CONTENT
     "#include <stb/stb_image.h>\n#include <stb/stb_image_write.h>\n")
plain(stb FILES ${made}/stb.c HEADERS stb
      DEFINE STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION)

file(CONFIGURE OUTPUT tinygltf.cpp CONTENT
     "#include <nlohmann/json.hpp>\n#include <stb/stb_image.h>\n#include <stb/stb_image_write.h>\n#include <tiny_gltf.h>\n")
plain(tinygltf FILES ${made}/tinygltf.cpp LINK stb
      DEFINE TINYGLTF_IMPLEMENTATION TINYGLTF_NO_INCLUDE_JSON TINYGLTF_NO_INCLUDE_STB_IMAGE
             TINYGLTF_NO_INCLUDE_STB_IMAGE_WRITE)

# Assimp has a macro to turn off each reader and each step. We keep those that load/mesh asks for,
# and the one whose macro changes public structures.
file(READ ${SOURCES}/assimp/code/Common/ImporterRegistry.cpp readers)
file(READ ${SOURCES}/assimp/code/Common/PostStepRegistry.cpp steps)
string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9_]+" unused "${readers}${steps}")
list(FILTER unused EXCLUDE REGEX "NO_(ARMATUREPOPULATE|FBX|GLTF2?|OBJ|JOINVERTICES|TRIANGULATE|VALIDATEDS)_")
file(CONFIGURE OUTPUT revision.h CONTENT
     "#define GitVersion 0\n#define GitBranch \"\"\n#define VER_MAJOR 5\n#define VER_MINOR 2\n#define VER_PATCH 5\n")
set(code assimp/code)
plain(assimp TARGET assimp::assimp LINK draco stb z
      FILES ${code}/Common/*.cpp ${code}/Material/*.cpp ${code}/CApi/CInterface*.cpp ${code}/AssetLib/FBX/*.cpp
            ${code}/AssetLib/Obj/*.cpp ${code}/AssetLib/glTF/glTFCommon.cpp ${code}/AssetLib/glTF2/*.cpp
            ${code}/PostProcessing/Armature*.cpp ${code}/PostProcessing/JoinVertices*.cpp ${code}/PostProcessing/ProcessHelper.cpp
            ${code}/PostProcessing/Triangulate*.cpp ${code}/PostProcessing/Validate*.cpp
      EXCEPT "Export|Zip|Bitmap|SGSpatial|Skeleton|StandardShapes|Subdivision|TargetAnimation"
      INCLUDE ${code} assimp assimp/contrib assimp/contrib/rapidjson/include ../prefix/include/utf8cpp
      DEFINE ${unused} ASSIMP_BUILD_NO_EXPORT ASSIMP_BUILD_NO_OWN_ZLIB ASSIMP_ENABLE_DRACO RAPIDJSON_HAS_STDSTRING=1
             RAPIDJSON_NOMEMBERITERATORCLASS)
set(code draco/src/draco)
plain(draco FILES ${code}/attributes/*.cc ${code}/compression/*.cc ${code}/core/*.cc ${code}/mesh/*.cc
                  ${code}/metadata/*.cc ${code}/point_cloud/*.cc ${code}/material/*.cc ${code}/texture/*.cc
      EXCEPT "test|encod|builder|cleanup|splitter|stripifier|equivalent|mesh_utils|texture_utils|material_utils"
      INCLUDE ../prefix/include/eigen3)
target_include_directories(draco BEFORE PRIVATE ${SOURCES}/draco/src)  # Debian installs only some of its headers.
set_target_properties(draco PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# libepoxy is generated from OpenGL's registry.
file(CONFIGURE OUTPUT config.h CONTENT "#define ENABLE_EGL 0\n#define ENABLE_GLX 0\n")
if(NOT EXISTS ${made}/epoxy/wgl_generated_dispatch.c)
  file(MAKE_DIRECTORY ${made}/epoxy)
  run(COMMAND python3 ${SOURCES}/libepoxy/src/gen_dispatch.py --source --header --outputdir epoxy
              ${SOURCES}/libepoxy/registry/gl.xml ${SOURCES}/libepoxy/registry/wgl.xml)
endif()
plain(epoxy FILES ${made}/epoxy/*.c libepoxy/src/dispatch_common.c libepoxy/src/dispatch_wgl.c
      INCLUDE libepoxy/include libepoxy/src LINK opengl32)

# SLEEF is one file, built for each instruction set, and a program of its own names the functions.
run(COMMAND cc -w ${SOURCES}/sleef/src/libm/mkrename.c -o mkrename)
file(CONFIGURE OUTPUT sleef-config.h CONTENT "")
foreach(row "PUREC_SCALAR;1;1;purec;-msse2" "AVX;4;8;avx;-mavx" "AVX512FNOFMA;8;16;avx512fnofma;-mavx512f")
  list(POP_FRONT row isa doubles floats suffix flag)
  string(TOLOWER rename${isa}.h names)
  if(NOT EXISTS ${made}/${names})
    run(COMMAND ./mkrename cinz_ ${doubles} ${floats} ${suffix} OUTPUT_FILE ${names})
  endif()
  foreach(variant ORDINARY DETERMINISTIC)  # The second has only the functions that differ.
    set(file ${made}/sleef/${isa}_${variant}.c)
    file(CONFIGURE OUTPUT ${file} CONTENT "#define ENABLE_${isa}\n#define ${variant}\n#include <sleefsimddp.c>\n")
    set_source_files_properties(${file} PROPERTIES COMPILE_OPTIONS "${flag};-fno-math-errno")
  endforeach()
endforeach()
plain(sleef FILES ${made}/sleef/*.c sleef/src/libm/rempitab.c sleef/src/common/common.c
      INCLUDE sleef/src/arch sleef/src/common sleef/src/libm
      DEFINE DORENAME ENABLE_BUILTIN_MATH SLEEF_STATIC_LIBS)
