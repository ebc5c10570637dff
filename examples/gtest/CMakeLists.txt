cmake_minimum_required(VERSION 3.25)
project(terrain_tests LANGUAGES CXX)

set(GROUNDTRUTH_GIT "" CACHE STRING "Build groundtruth from this git URL, in place of finding it installed")
if(GROUNDTRUTH_GIT)
  include(FetchContent)
  FetchContent_Declare(groundtruth GIT_REPOSITORY ${GROUNDTRUTH_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(groundtruth)
else()
  find_package(groundtruth 1.0 REQUIRED)
endif()
find_package(GTest REQUIRED)
enable_testing()

add_executable(terrain_test terrain_test.cpp)
target_link_libraries(terrain_test PRIVATE groundtruth::groundtruth GTest::gmock GTest::gtest_main)
add_test(NAME terrain_test COMMAND terrain_test)

# One test for each scene: the reference must still give its golden.
groundtruth_add_scene_tests(scenes GOLDEN golden)
