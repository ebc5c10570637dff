groundtruth_module(evaluate USES program)
groundtruth_hot(gt_evaluate)
# An operation that a machine has no case for is an error, even where warnings are not.
target_compile_options(gt_evaluate PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/we4062,-Werror=switch>)
groundtruth_for_each_isa(gt_evaluate isa/wide_evaluator.cpp)
