"""RenderDoc's texels, as DDS files hold them."""
import array
import struct
from typing import Any, List, Optional, Sequence

import renderdoc as rd

from .folder import Refusal

R32_FLOAT, R16_UNORM, R8_UNORM, RGBA8 = 41, 56, 61, 28

# A scene's word for a render target of each DXGI format.
STORAGE = {code: word for word, codes in {
    "unorm8": (28, 87, 61, 49), "srgb8": (29, 91), "unorm10": (24,), "unorm16": (56, 35, 11), "half": (54, 34, 10),
    "float": (41, 16, 2), "r11g11b10": (26,), "snorm8": (63, 51, 31), "snorm16": (58, 37, 13)}.items()
    for code in codes}


def dds(dxgi: int, width: int, height: int, levels: Sequence[bytes]) -> bytes:
    return b"".join([struct.pack("<4s7I44x2I4s20xI16x5I", b"DDS ", 124, 0x21007, height, width, 0, 0, len(levels),
                                 32, 4, b"DX10", 0x1000, dxgi, 3, 0, 1, 0), *levels])


def is_depth(form: Any) -> bool:
    return bool(form.compType == rd.CompType.Depth)


def is_integer(form: Any) -> bool:
    return form.compType in (rd.CompType.UInt, rd.CompType.SInt)


def has_stencil(form: Any) -> bool:
    return form.type.name in ("D16S8", "D24S8", "D32S8")


def depth_bits(form: Any) -> int:
    name = form.Name()
    return 16 if name.startswith("D16") else 24 if name.startswith("D24") else 32


def channel_count(form: Any) -> int:
    return 1 if is_depth(form) else int(form.compCount)


def dxgi_format(form: Any, srgb: bool = False) -> int:
    """What `texel_bytes` makes of a format."""
    kind, types = form.type, rd.ResourceFormatType
    if is_depth(form):
        return R16_UNORM if depth_bits(form) == 16 else R32_FLOAT
    signed = form.compType == rd.CompType.SNorm
    special = {types.BC1: 71, types.BC2: 74, types.BC3: 77, types.BC4: 80 + signed, types.BC5: 83 + signed,
               types.BC6: 95 + signed, types.BC7: 98, types.R11G11B10: 26, types.R9G9B9E5: 67, types.A8: 65}
    if kind in special:
        return int(special[kind])
    if kind == types.R10G10B10A2 and form.compType == rd.CompType.UNorm and not form.BGRAOrder():
        return 24
    by_count = {("UNorm", 1): (61, 49, (87 if form.BGRAOrder() else 28) + srgb * (4 if form.BGRAOrder() else 1)),
                ("SNorm", 1): (63, 51, 31), ("UNorm", 2): (56, 35, 11), ("SNorm", 2): (58, 37, 13),
                ("Float", 2): (54, 34, 10), ("Float", 4): (41, 16, 2)}
    key = ("Float", 4) if is_integer(form) else (form.compType.name.replace("SRGB", ""), form.compByteWidth)
    if kind != types.Regular or key not in by_count or form.compByteWidth > 4:
        raise Refusal("the format " + form.Name())
    return by_count[key][min(form.compCount, 3) - 1]


def holds_whole_numbers(form: Any, data: bytes) -> bool:
    """RenderDoc gives OpenGL's 32-bit fixed-point depth the format of floats. No float up to 1 has such bits."""
    return depth_bits(form) == 32 and not has_stencil(form) and max(array.array("I", data)) > 0x3F800000


def depth_bytes(form: Any, data: bytes, texels: int, opengl: bool) -> bytes:
    """16 bits stay as they are, and the others become floats."""
    bits = depth_bits(form)
    stored = array.array("H" if bits == 16 else "I", data)
    stored = stored[::len(stored) // texels]
    if bits != 24 and not (opengl and holds_whole_numbers(form, data)):
        return stored.tobytes()
    # OpenGL keeps the depth in a word's high bits, and Vulkan in its low ones.
    raw = bytearray(stored.tobytes())
    if opengl:
        del raw[0]
        raw.append(0)
    raw[3::4] = bytes(texels)
    return array.array("f", map((1 / 0xFFFFFF).__mul__, array.array("I", raw))).tobytes()


def stencil_bytes(form: Any, data: bytes, opengl: bool) -> bytes:
    first, step = {16: (2, 4), 24: (0 if opengl else 3, 4), 32: (4, 8)}[depth_bits(form)]
    return data[first::step]


def number_code(form: Any) -> Optional[str]:
    """For `struct`, one component of a regular format."""
    if form.type != rd.ResourceFormatType.Regular:
        return None
    if form.compType == rd.CompType.Float:
        return {2: "e", 4: "f"}.get(form.compByteWidth)
    code = {1: "b", 2: "h", 4: "i"}.get(form.compByteWidth)
    return code.upper() if code and form.compType.name.startswith("U") else code


def texel_bytes(form: Any, data: bytes, texels: int, opengl: bool) -> bytes:
    """Integers become floats, and three channels four."""
    if is_depth(form):
        return depth_bytes(form, data, texels, opengl)
    code, size = number_code(form), form.compByteWidth
    if code is None:
        return data
    if is_integer(form):
        numbers = array.array(code, data)
        if max(max(numbers), -min(numbers)) > 1 << 24:
            raise Refusal("integer texels above 2^24")
        data, size = array.array("f", numbers).tobytes(), 4
    if form.compCount != 3:
        return data
    if size == 4 or form.compType == rd.CompType.Float:
        one = struct.pack("<f" if size == 4 else "<e", 1)
    else:
        one = ((1 << 8 * size - (form.compType == rd.CompType.SNorm)) - 1).to_bytes(size, "little")
    padded = bytearray((bytes(3 * size) + one) * texels)
    for byte in range(3 * size):
        padded[byte::4 * size] = data[byte::3 * size]
    return bytes(padded)


def four_words_each(form: Any, data: bytes) -> bytes:
    """The elements of a buffer as a shader reads them: four floats, or four integers."""
    code, count = number_code(form), form.compCount
    packed = form.type == rd.ResourceFormatType.R10G10B10A2
    if code is None and not packed:
        raise Refusal("a buffer of the format " + form.Name())
    kind = form.compType.name
    widths = [10, 10, 10, 2] if packed else [8 * form.compByteWidth] * count
    layout = struct.Struct("<I" if packed else "<{}{}".format(count, code))
    tops = [(1 << width - (kind == "SNorm")) - 1 for width in widths]
    words: List[Any] = []
    for values in layout.iter_unpack(data[:len(data) - len(data) % layout.size]):
        if packed:
            fields = [values[0] >> 10 * k & (1 << width) - 1 for k, width in enumerate(widths)]
            values = tuple(v - (v >> width - 1 << width) * kind.startswith("S") for v, width in zip(fields, widths))
        if "Norm" in kind:
            values = tuple(max(value / top, -1) for value, top in zip(values, tops))
        if form.BGRAOrder():
            values = values[2::-1] + values[3:]
        words += values + (0, 0, 0, 1)[count:]
    return array.array({"UInt": "I", "SInt": "i"}.get(kind, "f"), words).tobytes()
