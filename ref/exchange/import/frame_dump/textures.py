"""A bound texture and its sampler, in the keys of a scene."""
import bisect
import math
from typing import Any, List, Optional

import renderdoc as rd

from . import formats
from .descriptors import Bound
from .folder import Refusal, Table
from .readback import true_texels
from .replay import Draw, adapter
from .state import word

GL_SKIP_DECODE = 0x8A4A


def sampler_table(draw: Draw, bound: Bound, levels: int) -> Table:
    sampler = bound.sampler
    if sampler.unnormalized or int(sampler.ycbcrSampler) != 0:
        raise Refusal("a sampler of unnormalised coordinates or of YCbCr")
    modes = {"Wrap": "wrap", "Mirror": "mirror", "ClampEdge": "clamp", "ClampBorder": "border"}
    address = [mode.name for mode in (sampler.addressU, sampler.addressV, sampler.addressW)]
    if any(mode not in modes for mode in address):
        raise Refusal("the address mode mirror-once")
    small, large, mip = (f.name for f in (sampler.filter.minify, sampler.filter.magnify, sampler.filter.mip))
    table: Table = {"address": [modes[mode] for mode in address]}
    if small == "Anisotropic":  # RenderDoc then names none of the three filters.
        table["anisotropy"] = max(1, min(math.ceil(sampler.maxAnisotropy), 16))
        given = recorded_parameters(draw, bound)
        small, large = (("Point", "Linear")[given[name] & 1] for name in ("minFilter", "magFilter"))
        mip = "NoFilter" if given["minFilter"] < 0x2700 else ("Point", "Linear")[given["minFilter"] >> 1 & 1]
    if "Cubic" in (small, large) or sampler.filter.filter.name in ("Minimum", "Maximum"):
        raise Refusal("a cubic, minimum or maximum filter")
    # The level of detail is clamped before it chooses between the two filters (OpenGL 4.6, 8.14.1 and 8.15).
    if sampler.minLOD > 0:
        large = small
    elif sampler.maxLOD <= 0:
        small = large
    mips = mip != "NoFilter" and levels > 1 and sampler.maxLOD > 0
    if small == "Point" and mip == "Linear" and mips:
        raise Refusal("point filtering with a blend between mip levels")
    table["filter"] = "point" if small == "Point" else "bilinear" if mip == "Point" else "trilinear"
    if small != large:
        table["magnify"] = large.lower()
    if sampler.mipBias != 0:
        table["bias"] = max(-16, min(sampler.mipBias, 16))
    if mips:
        table["max_lod"] = min(sampler.maxLOD, levels - 1)
        if sampler.minLOD > 0:
            table["min_lod"] = min(sampler.minLOD, table["max_lod"])
    else:
        table["mips"] = False
    if "border" in table["address"]:
        table["border"] = list(sampler.borderColorValue.floatValue)
    if sampler.filter.filter.name == "Comparison":
        table["compare"] = word(sampler.compareFunction)
    return table


def recorded_parameters(draw: Draw, bound: Bound) -> Table:
    owner = bound.sampler.object if int(bound.sampler.object) != 0 else bound.descriptor.resource
    return draw.replay.chunks.parameters(owner, draw.chunk)


def swizzle_letters(swizzle: Any, form: Any) -> str:
    letters = {"Red": "r", "Green": "g", "Blue": "b", "Alpha": "a", "Zero": "0", "One": "1"}
    if form.type == rd.ResourceFormatType.BC1 and form.compCount == 3:
        letters["Alpha"] = "1"  # A DDS file's BC1 always has alpha.
    return "".join(letters[channel.name] for channel in (swizzle.red, swizzle.green, swizzle.blue, swizzle.alpha))


def save_slices(draw: Draw, texture: Any, form: Any, levels: range, layers: range) -> List[str]:
    replay, files = draw.replay, []
    dxgi = formats.dxgi_format(form)
    sizes = [[max(side >> level, 1) for side in (texture.width, texture.height, texture.depth)] for level in levels]
    width, height, depth = sizes[0]
    for layer in layers:
        chain = [formats.texel_bytes(form, true_texels(replay, texture, level, layer), w * h * d, not draw.vulkan)
                 for level, (w, h, d) in zip(levels, sizes)]
        size = len(chain[0]) // depth
        for z in range(depth):
            part = chain if depth == 1 else [chain[0][z * size:(z + 1) * size]]
            files.append(replay.folder.save("texture", "dds", formats.dds(dxgi, width, height, part)))
    return files


def add_files(draw: Draw, texture: Any, form: Any, levels: range, layers: range, table: Table) -> None:
    replay, number = draw.replay, int(texture.resourceId)
    version = replay.last_write(texture, draw.action.eventId - 1)
    uploads = bisect.bisect(replay.chunks.uploads[number], draw.chunk)
    key = ("texture", number, version, uploads, form.Name(), levels, layers)

    def save() -> None:
        try:
            if key not in replay.saved:
                replay.saved[key] = save_slices(draw, texture, form, levels, layers)
            table["file"] = replay.saved[key]
        except Refusal as refusal:
            table["refusal"] = str(refusal)

    if number in draw.written and key not in replay.saved:
        draw.before.append(save)
    else:
        save()


def is_fixed_point(draw: Draw, texture: Any) -> bool:
    """Of a depth texture that is saved as floats. The reference of a comparison with it is clamped to [0, 1]."""
    replay, form = draw.replay, texture.format
    if draw.vulkan or not replay.with_data or formats.depth_bits(form) != 32:
        return formats.depth_bits(form) == 24
    key = ("whole", int(texture.resourceId), replay.last_write(texture, draw.action.eventId))
    if key not in replay.saved:
        replay.saved[key] = formats.holds_whole_numbers(form, replay.texels(texture, 0, 0))
    return bool(replay.saved[key])


def texture_table(draw: Draw, bound: Bound) -> Optional[Table]:
    replay, view, shape = draw.replay, bound.descriptor, adapter.shape_of(bound.declared)
    texture = replay.textures.get(int(view.resource))
    if not draw.vulkan and (texture is None or bound.incomplete):  # OpenGL 4.6, 11.1.3.5.
        black = replay.folder.save("texture", "dds", formats.dds(formats.RGBA8, 1, 1, [b"\0\0\0\xff"]))
        return {"file": [black] * (6 if "Cube" in shape else 1), "about": "missing or incomplete"}
    if texture is None:
        return None
    depths = formats.is_depth(texture.format)
    form = rd.ResourceFormat(view.format if draw.vulkan and not depths else texture.format)
    if shape in ("TextureRect", "Texture1DArray") or texture.msSamp > 1:
        raise Refusal("a rectangle, multisampled or one-dimensional array texture")
    if depths and view.format.compType == rd.CompType.UInt:
        raise Refusal("a stencil texture")
    if view.minLODClamp > 0:
        raise Refusal("a view with a least level of its own")
    if not draw.vulkan and bound.sampler is None:
        raise Refusal("an image unit")
    formats.dxgi_format(form)

    first = view.firstMip
    count = min(view.numMips or 256, texture.mips - first)  # From 1.33 RenderDoc keeps only its low byte.
    if bound.sampler is not None:
        table = sampler_table(draw, bound, count)
    else:
        table = {"max_lod": count - 1} if count > 1 else {"mips": False}
    if texture.depth > 1 and table.get("max_lod", 0) > 0:
        raise Refusal("a volume with mip levels of its own")
    if "border" in table:  # It is read through the format (OpenGL 4.6, 8.14.2; Vulkan, "Texel Replacement").
        table["border"][formats.channel_count(form):] = [0, 0, 0, 1][formats.channel_count(form):]
    if "Cube" in shape and bound.sampler and not (bound.sampler.seamlessCubemaps or replay.chunks.embedded):
        table["seamless"] = False
    if depths and is_fixed_point(draw, texture):
        table["fixed_point"] = True
    if form.SRGBCorrected() and (draw.vulkan or recorded_parameters(draw, bound).get("srgbDecode") != GL_SKIP_DECODE):
        table["srgb"] = True
    if swizzle_letters(view.swizzle, form) != "rgba":
        table["swizzle"] = swizzle_letters(view.swizzle, form)

    layers = range(texture.arraysize)
    if draw.vulkan and texture.depth == 1:
        layers = layers[view.firstSlice:view.firstSlice + view.numSlices]
    sides = [max(side >> first, 1) for side in (texture.width, texture.height, texture.depth)]
    sides[2] *= len(layers)
    table["about"] = "{}, {}, {}".format(replay.names.get(int(view.resource), ""),
                                         " x ".join(map(str, sides[:3 if sides[2] > 1 else 2])), form.Name())
    table["file"] = []
    if replay.is_drawn(texture):
        table["drawn"] = int(view.resource)
    if replay.with_data:
        add_files(draw, texture, form, range(first, first + (count if texture.depth == 1 else 1)), layers, table)
    return table
