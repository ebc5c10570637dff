# SIMD needs x86-64, and objcopy to keep each instruction set's code apart.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_OBJCOPY)
  set(GROUNDTRUTH_SIMD ON)
  find_package(xsimd REQUIRED)
endif()

# Flags for code that runs for every pixel. Once GCC unrolls a loop over a Few, it takes the spare room for a mistake.
function(groundtruth_hot target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-trapping-math
                           $<$<CXX_COMPILER_ID:GNU>:-fpeel-loops -fvect-cost-model=dynamic -Wno-maybe-uninitialized>)
  endif()
endfunction()

# groundtruth_for_each_isa(TARGET SOURCE)
# Builds SOURCE into TARGET once for AVX2 and once for AVX-512.
# Of two copies of an inline function the linker keeps either, and might run the AVX one on any CPU.
# So each object's symbols are renamed, except those whose names end in _avx2 or _avx512.
function(groundtruth_for_each_isa target source)
  if(NOT GROUNDTRUTH_SIMD)
    return()
  endif()
  target_compile_definitions(${target} PRIVATE GT_SIMD)
  set(avx2_flags -mavx2 -mtune=haswell)
  set(avx512_flags -mavx512f -mavx512cd -mavx512dq -mavx512vl)
  # Or GCC copies a pack in halves, and the next load of the whole must wait for both.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    list(APPEND avx2_flags -mmove-max=256 -mstore-max=256)
    list(APPEND avx512_flags -mmove-max=512 -mstore-max=512)
  endif()
  foreach(isa avx2 avx512)
    set(objects ${target}_${isa})
    add_library(${objects} OBJECT ${source})
    target_link_libraries(${objects} PRIVATE gt_math fmt::fmt xsimd PkgConfig::SLEEF ${ARGN})
    groundtruth_flags(${objects})
    groundtruth_hot(${objects})
    # GCC 12 warns about the deliberately undefined vectors inside its own intrinsics.
    target_compile_options(${objects} PRIVATE ${${isa}_flags}
                           $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique -Wno-uninitialized>)
    set(isolated ${CMAKE_CURRENT_BINARY_DIR}/${objects}.o)
    add_custom_command(
      OUTPUT ${isolated}
      COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DISA=${isa}
              -DINPUT=$<TARGET_OBJECTS:${objects}> -DOUTPUT=${isolated} -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Isolate.cmake
      DEPENDS ${objects} $<TARGET_OBJECTS:${objects}> ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Isolate.cmake
      VERBATIM)
    target_sources(${target} PRIVATE ${isolated})
  endforeach()
endfunction()
