if(GROUNDTRUTH_GPU)
  groundtruth_tests(device USES device judge load render LINKS PkgConfig::EPOXY)
endif()
