groundtruth_module(effects COLD USES lint compare)
