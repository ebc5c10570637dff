find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(groundtruth_bench ${sources})
target_link_libraries(groundtruth_bench PRIVATE gt_judge gt_device gt_load gt_test_support gt_unreal_writer
                                                benchmark::benchmark nlohmann_json::nlohmann_json TBB::tbb)
set_target_properties(groundtruth_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(groundtruth_bench groundtruth)
groundtruth_flags(groundtruth_bench)
groundtruth_hot(groundtruth_bench)
groundtruth_for_each_isa(groundtruth_bench isa/wide_cases.cpp)
