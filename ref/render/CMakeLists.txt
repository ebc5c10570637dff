foreach(part raster shade rvt)
  add_subdirectory(${part})
endforeach()

groundtruth_module(render PARTS draw USES evaluate raster shade rvt LINKS TBB::tbb)
groundtruth_hot(gt_render)
groundtruth_for_each_isa(gt_render isa/wide_kernels.cpp)
set_source_files_properties(scalar_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
