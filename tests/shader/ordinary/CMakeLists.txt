add_test(NAME OrdinaryShaders.PassAtFirstContact
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:groundtruth> 96,54)
set_tests_properties(OrdinaryShaders.PassAtFirstContact PROPERTIES LABELS verdicts SKIP_RETURN_CODE 3)
