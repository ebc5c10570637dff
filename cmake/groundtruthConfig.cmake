include("${CMAKE_CURRENT_LIST_DIR}/groundtruthTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SceneTests.cmake")
