# groundtruth_binding_trials makes the figures on diagnosing users' shaders in docs/evidence.md.
add_executable(groundtruth_binding_trials main.cpp plant.cpp ../../shader/trials/mutate.cpp)
target_link_libraries(groundtruth_binding_trials PRIVATE gt_diagnose gt_device gt_load gt_test_support)
set_target_properties(groundtruth_binding_trials PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
groundtruth_flags(groundtruth_binding_trials)
groundtruth_cold(groundtruth_binding_trials 0)

set(scene ${PROJECT_SOURCE_DIR}/examples/shaders/canyon.toml)
add_test(NAME BindingTrials.AWrongBindingIsNamed COMMAND groundtruth_binding_trials bindings 1 4 ${scene})
add_test(NAME BindingTrials.AMutationIsNotBlamedOnABinding COMMAND groundtruth_binding_trials mutants 1 2 ${scene})
set_tests_properties(BindingTrials.AWrongBindingIsNamed BindingTrials.AMutationIsNotBlamedOnABinding
                     PROPERTIES LABELS diagnose SKIP_RETURN_CODE 3)
