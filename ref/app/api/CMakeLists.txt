# Shared, with everything inside it hidden, so that users' projects need none of our dependencies' headers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/groundtruth/*.hpp)
add_library(groundtruth_library SHARED ${sources})
add_library(groundtruth::groundtruth ALIAS groundtruth_library)
target_sources(groundtruth_library PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${headers})
target_compile_features(groundtruth_library PUBLIC cxx_std_20)
target_link_libraries(groundtruth_library PRIVATE gt_report gt_shade)
set_target_properties(groundtruth_library PROPERTIES
                      OUTPUT_NAME groundtruth EXPORT_NAME groundtruth DEFINE_SYMBOL GROUNDTRUTH_BUILDING
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(groundtruth_library PRIVATE LINKER:--exclude-libs,ALL)
endif()
groundtruth_flags(groundtruth_library)
groundtruth_cold(groundtruth_library 1)
