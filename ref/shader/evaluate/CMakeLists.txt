groundtruth_module(evaluate USES program)
groundtruth_hot(gt_evaluate)
groundtruth_for_each_isa(gt_evaluate isa/wide_evaluator.cpp)
