"""Texels that RenderDoc has really read."""
from typing import Any

import renderdoc as rd

from . import formats
from .folder import Refusal
from .replay import Replay


def true_texels(replay: Replay, texture: Any, level: int, layer: int, sample: int = 0) -> bytes:
    """OpenGL ES need not let depth be read back, and RenderDoc then gives zeros. Its shaders still see the depth."""
    data = replay.texels(texture, level, layer, sample)
    if replay.chunks.embedded and formats.is_depth(texture.format) and data.count(0) == len(data):
        _, most = replay.controller.GetMinMax(texture.resourceId, rd.Subresource(level, layer, sample),
                                              rd.CompType.Typeless)
        if most.floatValue[0] > 0:
            raise Refusal("RenderDoc cannot read its {} depth buffer on this OpenGL ES device; capture on OpenGL or "
                          "Vulkan, or use GL_DEPTH_COMPONENT32F".format(texture.format.Name()))
    return data
