# The folders of ref/, in the order that the root list adds them.
get_directory_property(folders DIRECTORY ${PROJECT_SOURCE_DIR} SUBDIRECTORIES)
list(FILTER folders INCLUDE REGEX "/ref/[^/]+$")
list(TRANSFORM folders REPLACE "^.*/" "")

add_test(NAME Layout.IncludesRunOneWay
         COMMAND ${CMAKE_COMMAND} "-DORDER=${folders}" "-DREF=${PROJECT_SOURCE_DIR}/ref"
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/includes_run_one_way.cmake)
add_test(NAME Layout.TypesHaveOneName
         COMMAND ${CMAKE_COMMAND} "-DREF=${PROJECT_SOURCE_DIR}/ref"
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/types_have_one_name.cmake)
add_test(NAME Layout.ASkipNeedsAReason
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/skipped_tests ${CMAKE_COMMAND} ${CMAKE_CTEST_COMMAND})
add_test(NAME Layout.FilesGoThroughTheGuard
         COMMAND ${CMAKE_COMMAND} "-DREF=${PROJECT_SOURCE_DIR}/ref" -P ${CMAKE_CURRENT_SOURCE_DIR}/files_go_through_the_guard.cmake)
add_test(NAME Layout.FewLinesAskTheKind
         COMMAND ${CMAKE_COMMAND} "-DREF=${PROJECT_SOURCE_DIR}/ref" -DMOST=16
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/few_lines_ask_the_kind.cmake)
set_tests_properties(Layout.FilesGoThroughTheGuard Layout.IncludesRunOneWay Layout.ASkipNeedsAReason Layout.TypesHaveOneName
                     Layout.FewLinesAskTheKind PROPERTIES LABELS layout)
