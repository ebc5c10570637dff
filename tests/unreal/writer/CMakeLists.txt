add_library(gt_unreal_writer STATIC draft.cpp package_bytes.cpp recipe.cpp)
target_include_directories(gt_unreal_writer PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gt_unreal_writer PUBLIC gt_unreal PRIVATE PkgConfig::UTF8PROC)
groundtruth_flags(gt_unreal_writer)
groundtruth_cold(gt_unreal_writer 0)

add_executable(write_unreal_examples main.cpp)
target_link_libraries(write_unreal_examples PRIVATE gt_unreal_writer)
groundtruth_flags(write_unreal_examples)
