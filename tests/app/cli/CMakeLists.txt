# These start, limit and kill the program through POSIX calls.
if(UNIX)
  groundtruth_tests(cli USES image unreal_writer LINKS pugixml::pugixml)
  add_dependencies(test_cli groundtruth)
  target_compile_definitions(test_cli PRIVATE GT_HAS_GPU=$<BOOL:${GROUNDTRUTH_GPU}>)
endif()
