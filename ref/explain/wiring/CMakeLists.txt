groundtruth_module(wiring USES unreal)
