# groundtruth_trials makes the figures of docs/evidence.md. It needs no file beside it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(groundtruth_trials ${sources})
target_link_libraries(groundtruth_trials PRIVATE gt_diagnose gt_device gt_load gt_test_support)
set_target_properties(groundtruth_trials PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
groundtruth_flags(groundtruth_trials)
groundtruth_cold(groundtruth_trials 0)

add_test(NAME DiagnoseTrials.QuickSubset COMMAND groundtruth_trials 1 3 8)
set_tests_properties(DiagnoseTrials.QuickSubset PROPERTIES LABELS diagnose SKIP_RETURN_CODE 3)
