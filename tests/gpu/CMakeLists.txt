if(GROUNDTRUTH_GPU)
  groundtruth_tests(gpu USES gpu check load render LINKS PkgConfig::EPOXY)
endif()
