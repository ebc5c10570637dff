set(runner -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
file(GLOB scripts CONFIGURE_DEPENDS *.test.mjs)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME Browser.${name} COMMAND ${CMAKE_COMMAND} -DSCRIPT=${script} ${runner})
  set_tests_properties(Browser.${name} PROPERTIES LABELS browser TIMEOUT 600
                       ENVIRONMENT "GROUNDTRUTH=$<TARGET_FILE:groundtruth>"
                       SKIP_REGULAR_EXPRESSION "Skipped: ")
endforeach()
