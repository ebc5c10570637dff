if(UNIX)
  add_test(NAME Godot.IsRightAsShippedAndFailsWithAPlantedBug COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run)
  set_tests_properties(Godot.IsRightAsShippedAndFailsWithAPlantedBug PROPERTIES LABELS godot SKIP_RETURN_CODE 77
                       ENVIRONMENT "GROUNDTRUTH=$<TARGET_FILE:groundtruth>")
endif()
