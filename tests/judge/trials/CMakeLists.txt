# groundtruth_verdicts makes the figures of docs/evidence.md.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(groundtruth_verdicts ${sources})
target_link_libraries(groundtruth_verdicts PRIVATE gt_judge gt_device gt_load gt_test_support)
set_target_properties(groundtruth_verdicts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
groundtruth_flags(groundtruth_verdicts)
groundtruth_cold(groundtruth_verdicts 1)

set(scenes ${PROJECT_SOURCE_DIR}/scenes)
add_test(NAME VerdictTrials.RandomViewsPass COMMAND groundtruth_verdicts random ${scenes} 1 12)
add_test(NAME VerdictTrials.ASliverCutAtTheFramesEdgePasses COMMAND groundtruth_verdicts random ${scenes} 41381 1)
add_test(NAME VerdictTrials.EveryFaultFails COMMAND groundtruth_verdicts first-failures ${scenes})
set_tests_properties(VerdictTrials.RandomViewsPass VerdictTrials.EveryFaultFails
                     VerdictTrials.ASliverCutAtTheFramesEdgePasses PROPERTIES LABELS verdicts SKIP_RETURN_CODE 3)
