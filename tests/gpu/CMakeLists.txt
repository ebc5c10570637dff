if(GROUNDTRUTH_GPU)
  groundtruth_tests(gpu USES gpu check LINKS PkgConfig::EPOXY)
endif()
