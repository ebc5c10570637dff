groundtruth_module(witness COLD USES scene compile)
file(GLOB shaders CONFIGURE_DEPENDS glsl/*)
groundtruth_embed(gt_witness embedded_shaders ${shaders})
