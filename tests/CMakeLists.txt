add_library(gt_test_support STATIC support/folders.cpp)
target_include_directories(gt_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(gt_test_support PRIVATE GT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   GT_BUILD_DIR="${PROJECT_BINARY_DIR}")
groundtruth_flags(gt_test_support)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
