# What is particular to a system stands in a folder of this name.
if(WIN32)
  set(GROUNDTRUTH_SYSTEM windows)
else()
  set(GROUNDTRUTH_SYSTEM posix)
endif()

# Flags for every target of ours. Contraction is off because a fused multiply-add changes the last bit.
function(groundtruth_flags target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /fp:precise /utf-8)
  else()
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic
                           -Wshadow -Wno-missing-field-initializers $<$<CONFIG:Release>:-O2>)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${GROUNDTRUTH_WERROR})
endfunction()

# For code whose speed does not matter: it builds in about half the time.
function(groundtruth_cold target level)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}> $<$<CONFIG:Sanitize>:-O0>)
  endif()
endfunction()

# groundtruth_module(NAME [COLD] [PARTS folder...] [USES module...] [LINKS library...])
# Makes the static library gt_NAME from the .cpp files of the calling folder and of its PARTS.
function(groundtruth_module name)
  cmake_parse_arguments(arg "COLD" "" "PARTS;USES;LINKS" ${ARGN})
  list(TRANSFORM arg_PARTS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${arg_PARTS})
  add_library(gt_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY GROUNDTRUTH_MODULES ${name})
  target_include_directories(gt_${name} PUBLIC ${PROJECT_SOURCE_DIR}/ref)
  list(TRANSFORM arg_USES PREPEND gt_)
  target_link_libraries(gt_${name} PUBLIC ${arg_USES} fmt::fmt PRIVATE ${arg_LINKS})
  if(WIN32)  # windows.h defines such words as near and far.
    file(GLOB system_sources windows/*.cpp)
    set_source_files_properties(${system_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  groundtruth_flags(gt_${name})
  if(arg_COLD)
    groundtruth_cold(gt_${name} 1)
  endif()
endfunction()

# groundtruth_tests(NAME [PARTS folder...] [USES module...] [LINKS library...])
# Makes the program test_NAME from the .cpp files of the calling folder and of its PARTS.
function(groundtruth_tests name)
  cmake_parse_arguments(arg "" "" "PARTS;USES;LINKS" ${ARGN})
  list(TRANSFORM arg_PARTS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${arg_PARTS})
  add_executable(test_${name} ${sources})
  list(TRANSFORM arg_USES PREPEND gt_)
  target_link_libraries(test_${name} PRIVATE ${arg_USES} ${arg_LINKS} gt_test_support GTest::gmock
                        GTest::gtest_main)
  groundtruth_flags(test_${name})
  groundtruth_cold(test_${name} 0)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${name})
endfunction()

# For plain loops over image planes: at -O2, GCC vectorizes only those whose length it knows.
function(groundtruth_vectorize target)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic -fno-trapping-math>)
endfunction()
