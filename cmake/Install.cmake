include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/groundtruth)
install(TARGETS groundtruth groundtruth_library EXPORT groundtruthTargets FILE_SET HEADERS)
install(EXPORT groundtruthTargets NAMESPACE groundtruth:: DESTINATION ${package_folder})
write_basic_package_version_file(groundtruthConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/groundtruthConfig.cmake cmake/SceneTests.cmake
              ${PROJECT_BINARY_DIR}/groundtruthConfigVersion.cmake
        DESTINATION ${package_folder})
install(DIRECTORY ref/exchange/import/ DESTINATION ${CMAKE_INSTALL_DATADIR}/groundtruth FILES_MATCHING PATTERN *.py)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The groundtruth project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Opened at run time, and only to capture.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri, libopengl0")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-renderdoc")
include(CPack)
