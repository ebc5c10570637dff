cmake_minimum_required(VERSION 3.25)
project(groundtruth VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "CPU reference renderer and golden-image harness for terrain shaders")

option(GROUNDTRUTH_GPU "Build OpenGL capture" ON)
option(GROUNDTRUTH_TESTS "Build tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GROUNDTRUTH_FUZZ "Build the libFuzzer programs; see the fuzz preset" OFF)
option(GROUNDTRUTH_WERROR "Treat warnings as errors, as CI does" OFF)
option(GROUNDTRUTH_BENCH "Build the benchmarks along with the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)  # If a unity build is asked for, a whole folder is one file.

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
if(GROUNDTRUTH_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

include(cmake/Modules.cmake)
include(cmake/Embed.cmake)
include(cmake/InstructionSets.cmake)

# A folder includes only folders before it in this list; tests/layout checks that.
foreach(folder core image texture scene shader witness unreal load render device exchange judge explain app)
  add_subdirectory(ref/${folder})
endforeach()

include(cmake/SceneTests.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

if(GROUNDTRUTH_TESTS)
  add_subdirectory(tests)
  if(GROUNDTRUTH_BENCH)
    add_subdirectory(bench)
  endif()
endif()
