# groundtruth_shader_trials makes the figures on users' shaders in docs/evidence.md.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(groundtruth_shader_trials ${sources})
target_link_libraries(groundtruth_shader_trials PRIVATE gt_judge gt_device gt_load gt_test_support)
set_target_properties(groundtruth_shader_trials PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
groundtruth_flags(groundtruth_shader_trials)
groundtruth_cold(groundtruth_shader_trials 1)

add_test(NAME ShaderTrials.RandomProgramsPass COMMAND groundtruth_shader_trials random 1 24)
add_test(NAME ShaderTrials.RandomReadsPass COMMAND groundtruth_shader_trials reads 1 100)
add_test(NAME ShaderTrials.ProgramsUseEveryOperation COMMAND groundtruth_shader_trials operations 1000)
add_test(NAME ShaderTrials.MutantsFail
         COMMAND groundtruth_shader_trials mutants 12 ${PROJECT_SOURCE_DIR}/examples/shaders/canyon.toml)
set(on_device RandomProgramsPass RandomReadsPass MutantsFail)

# Rare cases, by their seeds. One that is inconclusive runs with a neighbour that is not.
foreach(row "InputsOfAnInnerRangeMoveTogether;random;300250;1" "AnInnerRangeFollowsPackedHalves;random;400335;2"
            "AnInnerRangeStaysAmongItsTexels;reads;325;1" "APointReadBesideAFilterMayRound;reads;688;1"
            "FixedPointDepthClampsItsReference;reads;943;1" "ADepthMayBeClamped;reads;1836;1")
  list(POP_FRONT row name)
  add_test(NAME ShaderTrials.${name} COMMAND groundtruth_shader_trials ${row})
  list(APPEND on_device ${name})
endforeach()
list(TRANSFORM on_device PREPEND ShaderTrials.)
set_tests_properties(${on_device} PROPERTIES LABELS verdicts SKIP_RETURN_CODE 3)
