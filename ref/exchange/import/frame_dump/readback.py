"""Texels that RenderDoc has really read."""
import struct
from typing import Any, Dict, List

import renderdoc as rd

from . import formats
from .folder import Refusal
from .replay import Replay

SHOWN_BITS = 16  # Those of a depth that shown_depths is sure of.


def shown_depths(replay: Replay, texture: Any) -> List[float]:
    """RenderDoc can show a range of depths as a picture of 8 bits. So each code's range is shown again, stretched."""
    key = ("depth display", texture.width, texture.height)
    if key not in replay.saved:
        replay.saved[key] = replay.controller.CreateOutput(
            rd.CreateHeadlessWindowingData(texture.width, texture.height), rd.ReplayOutputType.Texture)
    output = replay.saved[key]

    def codes(least: float, span: float) -> bytes:
        display = rd.TextureDisplay()
        display.resourceId, display.rangeMin, display.rangeMax = texture.resourceId, least, least + span
        display.green = display.blue = display.alpha = False
        display.flipY = True  # OpenGL's texels come from the bottom.
        output.SetTextureDisplay(display)
        output.Display()
        return bytes(output.ReadbackOutputTexture())[::3]

    depths = [0.0] * (texture.width * texture.height)
    bands: Dict[int, List[int]] = {}
    for pixel, code in enumerate(codes(0, 1)):
        bands.setdefault(code, []).append(pixel)
    for code, pixels in bands.items():
        # A code's own range is shown in two halves, with a margin for the picture's rounding.
        span = 0.75 / 255
        lower, upper = codes(code / 255 - span, span), codes(code / 255, span)
        for pixel in pixels:
            depths[pixel] = min(max((code / 255 - span) + span * (lower[pixel] + upper[pixel]) / 255, 0), 1)
    return depths


def true_texels(replay: Replay, texture: Any, level: int, layer: int, sample: int = 0, use: str = "texture") -> bytes:
    """OpenGL ES need not let depth be read back, and RenderDoc then gives zeros. Its shaders still see the depth."""
    data = replay.texels(texture, level, layer, sample)
    if not (replay.chunks.embedded and formats.is_depth(texture.format) and data.count(0) == len(data)):
        return data
    _, most = replay.controller.GetMinMax(texture.resourceId, rd.Subresource(level, layer, sample),
                                          rd.CompType.Typeless)
    if most.floatValue[0] == 0:
        return data

    # The bounds allow for a coarse depth buffer, but take a texture's depths as exact.
    bits = formats.depth_bits(texture.format)
    will_do = use == "depth buffer" or (use == "texture" and bits == SHOWN_BITS)
    is_plain = level == 0 and texture.arraysize == 1 and texture.msSamp <= 1
    depths = shown_depths(replay, texture) if will_do and is_plain else []
    if not depths or abs(max(depths) - most.floatValue[0]) > 2 ** -SHOWN_BITS:
        raise Refusal("RenderDoc cannot read its {} {} on this OpenGL ES device; capture on OpenGL or Vulkan"
                      .format(texture.format.Name(), use))
    size = len(data) // len(depths)
    replay.coarse_depths.add(int(texture.resourceId))
    if bits == 32:
        return b"".join(struct.pack("<f", depth).ljust(size, b"\0") for depth in depths)
    return b"".join((round(depth * ((1 << bits) - 1)) << 8 * size - bits).to_bytes(size, "little") for depth in depths)
