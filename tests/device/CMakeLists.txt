if(GROUNDTRUTH_GPU)
  groundtruth_tests(device USES device diagnose judge load render LINKS PkgConfig::EPOXY)
endif()
