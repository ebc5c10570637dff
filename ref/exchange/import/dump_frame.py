"""Takes draws out of a RenderDoc capture, for `groundtruth import`.

    python3 dump_frame.py FRAME.rdc FOLDER [FIRST[-LAST]]

With no draws it only lists them. Inside RenderDoc, run it from the Python shell, and then call dump_open_capture.
It keeps to Python 3.6 and the standard library, which is what RenderDoc has on Windows.
"""
import array
import hashlib
import json
import math
import os
import re
import struct
import sys
from typing import Any, Dict, Iterator, List, Optional, Sequence, Set, Tuple

try:
    import renderdoc as rd
except ImportError:
    sys.exit(3)  # The caller tries another Python, and then says what to install.

Table = Dict[str, Any]
Triangle = Tuple[int, int, int]

GL_TEXTURE_SRGB_DECODE = 0x8A48
GL_SKIP_DECODE = 0x8A4A


class Refusal(Exception):
    """Names what cannot be carried over."""


def dds(dxgi: int, width: int, height: int, levels: Sequence[bytes]) -> bytes:
    return b"".join([struct.pack("<4s7I44x2I4s20xI16x5I", b"DDS ", 124, 0x21007, height, width, 0, 0, len(levels),
                                 32, 4, b"DX10", 0x1000, dxgi, 3, 0, 1, 0), *levels])


def dxgi_format(form: Any, srgb: bool = False) -> int:
    """What `texel_bytes` makes of a format."""
    kind, types = form.type, rd.ResourceFormatType
    if is_depth(form):
        return 41
    signed = form.compType == rd.CompType.SNorm
    special = {types.BC1: 71, types.BC2: 74, types.BC3: 77, types.BC4: 80 + signed, types.BC5: 83 + signed,
               types.BC7: 98, types.R11G11B10: 26, types.R9G9B9E5: 67, types.A8: 65}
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


def is_depth(form: Any) -> bool:
    return bool(form.compType == rd.CompType.Depth)


def is_integer(form: Any) -> bool:
    return form.compType in (rd.CompType.UInt, rd.CompType.SInt)


def depth_bits(form: Any) -> int:
    name = form.Name()
    return 16 if name.startswith("D16") else 24 if name.startswith("D24") else 32


def texel_bytes(form: Any, data: bytes, texels: int) -> bytes:
    """Depths and integers become floats, and three channels four."""
    if is_depth(form):
        bits = depth_bits(form)
        code = {16: "H", 24: "I", 32: "f"}[bits]
        stored = array.array(code, data)
        stored = stored[::len(stored) // texels]
        if bits == 32:
            return stored.tobytes()
        # OpenGL scales a lone 24-bit depth to the whole word. Beside a stencil it is in the low bits.
        whole_word = bits == 24 and form.type == rd.ResourceFormatType.Regular and max(stored) >> 24 != 0
        top = (1 << (32 if whole_word else bits)) - 1
        return array.array("f", ((int(value) & top) / top for value in stored)).tobytes()
    if form.type != rd.ResourceFormatType.Regular:
        return data
    size = form.compByteWidth
    if is_integer(form):
        code = {1: "b", 2: "h", 4: "i"}[size]
        numbers = array.array(code if form.compType == rd.CompType.SInt else code.upper(), data)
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


def sampler_table(sampler: Any, address: Sequence[Any], bias: float, levels: int) -> Table:
    modes = {"Wrap": "wrap", "Mirror": "mirror", "ClampEdge": "clamp", "ClampBorder": "border"}
    small, large, mip = (f.name for f in (sampler.filter.minify, sampler.filter.magnify, sampler.filter.mip))
    mips = mip != "NoFilter" and levels > 1
    if any(mode.name not in modes for mode in address):
        raise Refusal("the address mode mirror-once")
    if "Cubic" in (small, large) or sampler.filter.filter.name in ("Minimum", "Maximum"):
        raise Refusal("a cubic, minimum or maximum filter")
    if small == "Point" and mip == "Linear" and mips and sampler.maxLOD > 0:
        raise Refusal("point filtering with a blend between mip levels")
    table: Table = {"address": [modes[mode.name] for mode in address],
                    "filter": "point" if small == "Point" else "bilinear" if mip == "Point" else "trilinear"}
    if (small == "Point") != (large == "Point"):
        table["magnify"] = "point" if large == "Point" else "linear"
    if small == "Anisotropic":
        table["anisotropy"] = max(1, min(math.ceil(sampler.maxAnisotropy), 16))
    if bias != 0:
        table["bias"] = max(-16, min(bias, 16))
    if not mips:
        table["mips"] = False
    else:
        table["max_lod"] = max(0, min(sampler.maxLOD, levels - 1))
        if sampler.minLOD > 0:
            table["min_lod"] = min(sampler.minLOD, table["max_lod"])
    if "border" in table["address"]:
        table["border"] = list(sampler.borderColor)
    if sampler.filter.filter.name == "Comparison":
        name = sampler.compareFunction.name.replace("AlwaysTrue", "Always")
        table["compare"] = re.sub("(?<=.)([A-Z])", r"_\1", name).lower()
    return table


def swizzle_letters(swizzle: Any, form: Any) -> str:
    """A constant 0 or 1 comes from a channel that the format lacks."""
    letters = {"Red": "r", "Green": "g", "Blue": "b", "Alpha": "a"}
    count = 1 if is_depth(form) else form.compCount
    if count < 4 and form.type != rd.ResourceFormatType.BC1:
        letters["One"] = "a"
    if count < 3:
        letters["Zero"] = "b"
    names = [channel.name for channel in (swizzle.red, swizzle.green, swizzle.blue, swizzle.alpha)]
    if any(name not in letters for name in names):
        raise Refusal("a swizzle that puts a constant over a stored channel")
    return "".join(letters[name] for name in names)


def scalars(variable: Any) -> List[Optional[float]]:
    """In SPIR-V's order, so a matrix column by column. None stands for NaN and infinity."""
    if len(variable.members) > 0:
        return [number for member in variable.members for number in scalars(member)]
    field = {"Float": "f32v", "Double": "f64v", "SInt": "s32v", "UInt": "u32v", "Bool": "u32v"}.get(variable.type.name)
    if field is None:
        raise Refusal("the uniform {}, of type {}".format(variable.name, variable.type.name))
    values = getattr(variable.value, field)
    numbers = [values[r * variable.columns + c] for c in range(variable.columns) for r in range(variable.rows)]
    return [number if math.isfinite(number) else None for number in numbers]


def named_scalars(variable: Any, name: str, into: Table) -> None:
    """Takes structs apart, as in "lights[1].colour"."""
    members = list(variable.members)
    is_array = bool(members) and members[0].name.endswith("]")
    if not members or (is_array and len(members[0].members) == 0):
        into[name] = scalars(variable)
        return
    for i, member in enumerate(members):
        named_scalars(member, "{}[{}]".format(name, i) if is_array else name + "." + member.name, into)


def spirv_variables(code: bytes) -> Dict[Tuple[Any, ...], str]:
    """Each variable's number, by ("binding", set, binding), ("constant", id) or ("push",)."""
    words = array.array("I", code)
    decorations: Dict[int, Dict[int, int]] = {}
    found: Dict[Tuple[Any, ...], str] = {}
    at = 5
    while at < len(words):
        count, opcode = words[at] >> 16, words[at] & 0xFFFF
        if opcode == 71 and count == 4:  # OpDecorate
            decorations.setdefault(words[at + 1], {})[words[at + 2]] = words[at + 3]
        if opcode == 59 and words[at + 3] == 9:  # OpVariable, PushConstant
            found["push", ] = str(words[at + 2])
        at += max(count, 1)
    for number, of in decorations.items():
        if 1 in of:  # SpecId
            found["constant", of[1]] = str(number)
        if 33 in of:  # Binding, and DescriptorSet
            key = ("binding", of.get(34, 0), of[33])
            if key in found:
                raise Refusal("two variables at one binding")
            found[key] = str(number)
    return found


def assemble(topology: Any, indices: Sequence[int], restart: Optional[int], last_provokes: bool) -> Iterator[Triangle]:
    """Keeps each triangle's winding, with its provoking vertex last or first."""
    runs: List[List[int]] = [[]]
    for index in indices:
        if index == restart:
            runs.append([])
        else:
            runs[-1].append(index)
    for run in runs:
        for i in range(0, len(run) - 2, 3 if topology == rd.Topology.TriangleList else 1):
            a, b, c = run[i:i + 3]
            if topology == rd.Topology.TriangleFan:
                yield (run[0], b, c) if last_provokes else (b, c, run[0])
            elif topology == rd.Topology.TriangleStrip and i % 2 == 1:
                yield (b, a, c) if last_provokes else (a, c, b)
            else:
                yield a, b, c


def written_channels(blend: Any, count: int) -> Table:
    """Blending is carried over only where it comes to replacing the target, which may need an alpha of 1."""
    channels, needs_opaque = "", False
    for k, letter in enumerate("RGBA"[:count]):
        rule = blend.alphaBlend if letter == "A" else blend.colorBlend
        factors = (rule.source.name, rule.destination.name) if blend.enabled else ("One", "Zero")
        adds = not blend.enabled or rule.operation == rd.BlendOperation.Add
        if blend.writeMask >> k & 1 == 0 or (adds and factors == ("Zero", "One")):
            continue
        if not adds or factors[0] not in ("One", "SrcAlpha") or factors[1] not in ("Zero", "InvSrcAlpha"):
            raise Refusal("blending ({}, {}, {})".format(rule.operation.name, *factors))
        channels += letter
        needs_opaque = needs_opaque or factors != ("One", "Zero")
    return {"channels": channels, "needs_opaque": needs_opaque}


def replaying_device() -> str:
    """Only the log names it. GetDriverInformation opens the default device, and breaks a Vulkan replay."""
    with open(rd.GetLogFile(), encoding="utf-8", errors="replace") as log:
        text = log.read()
    vulkan = dict(re.findall(r"Replay has physical device (\d+) available:\n.*Log +- +- (.*) \(ver ", text))
    found = re.findall(r"Running GL replay on: (.*)|Creating replay device from physical device (\d+)", text)
    return str(found and (found[-1][0] or vulkan.get(found[-1][1])) or "an unknown device")


def all_actions(actions: Any) -> Iterator[Any]:
    for action in actions:
        yield action
        yield from all_actions(action.children)


def is_draw(action: Any) -> bool:
    return bool(action.flags & rd.ActionFlags.Drawcall) and len(action.children) == 0


class Frame:
    """A capture being replayed, and the folder that its parts go to."""

    def __init__(self, replay: Any, folder: str, with_data: bool) -> None:
        self.replay = replay
        self.folder = folder
        self.with_data = with_data
        self.vulkan = bool(replay.GetAPIProperties().pipelineType == rd.GraphicsAPI.Vulkan)
        self.textures = {int(texture.resourceId): texture for texture in replay.GetTextures()}
        self.names = {int(resource.resourceId): resource.name for resource in replay.GetResources()}
        self.chunks = replay.GetStructuredFile()
        self.srgb_switches = [] if self.vulkan else list(self.find_srgb_switches())
        self.pixels = {}
        if rd.GPUCounter.SamplesPassed in replay.EnumerateCounters():
            self.pixels = {r.eventId: r.value.u64 for r in replay.FetchCounters([rd.GPUCounter.SamplesPassed])}

    def save(self, stem: str, extension: str, data: bytes) -> str:
        """Named by its content, so that draws share it, and no name from the capture reaches a path."""
        name = "{}-{}.{}".format(stem, hashlib.sha256(data).hexdigest()[:12], extension)
        path = os.path.join(self.folder, name)
        if not os.path.exists(path):
            with open(path, "wb") as file:
                file.write(data)
        return name

    def find_srgb_switches(self) -> Iterator[Tuple[int, int, bool]]:
        """EXT_texture_sRGB_decode is not in RenderDoc's pipeline state: (chunk, texture or sampler, skips)."""
        for index, chunk in enumerate(self.chunks.chunks):
            if chunk.name.endswith("Initial Contents"):
                state = chunk.FindChild("TextureState") or chunk.FindChild("SamplerState")
                decode = state.FindChild("srgbDecode") if state else None
                if decode:
                    yield index, int(chunk.FindChild("id").AsResourceId()), decode.AsInt() == GL_SKIP_DECODE
            elif re.match("gl(Tex|Texture|MultiTex|Sampler)Parameter", chunk.name):
                if chunk.FindChild("pname").AsInt() == GL_TEXTURE_SRGB_DECODE:
                    value = chunk.FindChild("param") or chunk.FindChild("params").GetChild(0)
                    skips = GL_SKIP_DECODE in (value.AsInt(), value.AsFloat())
                    yield index, int(chunk.GetChild(0).AsResourceId()), skips

    def skips_srgb(self, resource: Any, action: Any) -> bool:
        switches = [skips for chunk, of, skips in self.srgb_switches
                    if of == int(resource) and chunk < action.events[-1].chunkIndex]
        return bool(switches) and switches[-1]

    def read_level(self, texture: Any, form: Any, level: int, layer: int) -> bytes:
        data = bytes(self.replay.GetTextureData(texture.resourceId, rd.Subresource(level, layer, 0)))
        if not data:
            raise Refusal("a texture that RenderDoc cannot read")
        texels = max(texture.width >> level, 1) * max(texture.height >> level, 1) * max(texture.depth >> level, 1)
        return texel_bytes(form, data, texels)

    def save_target(self, target: Table) -> str:
        """As it is now, with row 0 at the top."""
        texture, level = self.textures[target["id"]], target["level"]
        width, height = target["size"]
        data = self.read_level(texture, target["format"], level, target["layer"])
        if not self.vulkan:
            row = len(data) // height
            data = b"".join(data[y * row:(y + 1) * row] for y in reversed(range(height)))
        return self.save("target", "dds", dds(dxgi_format(target["format"], target["srgb"]), width, height, [data]))


class Draw:
    """The state at one draw. It must be the frame's current event while this lives."""

    def __init__(self, frame: Frame, action: Any) -> None:
        frame.replay.SetFrameEvent(action.eventId, False)
        self.frame, self.action, self.replay = frame, action, frame.replay
        self.pipe = self.replay.GetPipelineState()
        self.api = self.replay.GetVulkanPipelineState() if frame.vulkan else self.replay.GetGLPipelineState()
        self.raster = self.api.rasterizer if frame.vulkan else self.api.rasterizer.state
        self.pixel = self.pipe.GetShaderReflection(rd.ShaderStage.Pixel)
        later = self.pipe.GetShaderReflection(rd.ShaderStage.Geometry) or \
            self.pipe.GetShaderReflection(rd.ShaderStage.Domain)
        self.last_stage = later or self.pipe.GetShaderReflection(rd.ShaderStage.Vertex)
        self.stage = rd.MeshDataStage.GSOut if later else rd.MeshDataStage.VSOut
        self.instances = action.numInstances if action.flags & rd.ActionFlags.Instanced else 1
        self.targets: Dict[str, Table] = {}
        self.lower_z_is_nearer = True

    def describe(self) -> Table:
        table: Table = {"draw": self.action.eventId, "name": self.action.GetName(self.frame.chunks),
                        "triangles": self.count_triangles(), "pixels": self.frame.pixels.get(self.action.eventId, 0),
                        "refusals": []}
        try:
            table["targets"] = self.find_targets()
            table["refusals"] = list(self.refusals())
            if not table["refusals"]:
                table["attributes"], columns = self.attributes()
                if self.frame.with_data:
                    table["mesh"] = self.save_mesh(columns)
                table["depth"], table["writes_depth"] = self.depth_state()
                table["raster"] = self.raster_state()
                table["shader"] = self.shader()
        except Refusal as refusal:
            table["refusals"].append(str(refusal))
        return table

    def count_triangles(self) -> int:
        topology, count = self.pipe.GetPrimitiveTopology(), self.action.numIndices
        if self.stage == rd.MeshDataStage.GSOut:
            mesh = self.replay.GetPostVSData(0, 0, self.stage)
            topology, count = mesh.topology, mesh.numIndices
        counts = {rd.Topology.TriangleList: count // 3, rd.Topology.TriangleStrip: max(count - 2, 0),
                  rd.Topology.TriangleFan: max(count - 2, 0)}
        return int(counts.get(topology, 0) * self.instances)

    def target(self, bound: Any) -> Table:
        texture = self.frame.textures[int(bound.resourceId)]
        form, level = texture.format, max(bound.firstMip, 0)
        if texture.msSamp > 1:
            raise Refusal("multisampling")
        if texture.depth > 1:
            raise Refusal("a target that is a slice of a volume")
        if self.frame.vulkan:
            for view in self.api.currentPass.framebuffer.attachments:
                if view.imageResourceId == bound.resourceId and not is_depth(form):
                    form = rd.ResourceFormat(view.viewFormat)
        srgb = form.SRGBCorrected() and (self.frame.vulkan or self.api.framebuffer.framebufferSRGB)
        if dxgi_format(form, srgb) == dxgi_format(form) and srgb:
            raise Refusal("the target format " + form.Name())
        return {"id": int(bound.resourceId), "level": level, "layer": max(bound.firstSlice, 0), "format": form,
                "srgb": srgb, "size": (max(texture.width >> level, 1), max(texture.height >> level, 1))}

    def find_targets(self) -> Table:
        found = {}
        blends = self.pipe.GetColorBlends()
        for i, bound in enumerate(self.pipe.GetOutputTargets()):
            if int(bound.resourceId) not in self.frame.textures or i >= len(blends) or blends[i].writeMask == 0:
                continue
            target = self.targets[str(i)] = self.target(bound)
            found[str(i)] = written_channels(blends[i], target["format"].compCount)
        if not found or self.pixel is None:
            raise Refusal("it writes no colour")
        return found

    def refusals(self) -> Iterator[str]:
        vulkan, api, raster = self.frame.vulkan, self.api, self.raster
        blends = [blend for i, blend in enumerate(self.pipe.GetColorBlends()) if str(i) in self.targets]
        stencil = api.depthStencil.stencilTestEnable if vulkan else api.stencilState.stencilEnable
        placed = {output.systemValue.name for output in self.last_stage.outputSignature}
        written = {output.systemValue.name for output in self.pixel.outputSignature}
        unsupported = {
            "it draws no triangles": self.count_triangles() == 0 or raster.cullMode == rd.CullMode.FrontAndBack
            or (raster.rasterizerDiscardEnable if vulkan else api.vertexProcessing.discard),
            "a logic operation": any(blend.logicOperationEnabled for blend in blends),
            "a stencil test": stencil and any(face.function != rd.CompareFunction.AlwaysTrue
                                              for face in self.pipe.GetStencilFaces()),
            "wireframe": raster.fillMode != rd.FillMode.Solid,
            "a depth bias": (not vulkan or raster.depthBiasEnable)
            and (raster.depthBias != 0 or raster.slopeScaledDepthBias != 0),
            "depth clamping": raster.depthClampEnable or not raster.depthClipEnable if vulkan else raster.depthClamp,
            "a depth bounds test": api.depthStencil.depthBoundsEnable if vulkan else api.depthState.depthBounds,
            "clip distances": "CullDistance" in placed
            or ("ClipDistance" in placed if vulkan else any(api.vertexProcessing.clipPlanes)),
            "several layers, views or viewports": placed & {"RTIndex", "ViewportIndex"}
            or self.pipe.MultiviewBroadcastCount() > 1,
            "a shader that writes depth, stencil or coverage": written - {"ColorOutput", "Undefined"},
            "targets of different sizes": len({target["size"] for target in self.targets.values()}) > 1,
        }
        if vulkan:
            unsupported.update({
                "conservative rasterization": raster.conservativeRasterization != rd.ConservativeRaster.Disabled,
                "a variable shading rate": tuple(raster.pipelineShadingRate) != (1, 1)
                or "PackedFragRate" in placed or api.currentPass.renderpass.shadingRateAttachment >= 0,
                "discard rectangles": len(api.viewportScissor.discardRectangles) > 0,
                "alpha to coverage": api.colorBlend.alphaToCoverageEnable})
        return (name for name, holds in unsupported.items() if holds)

    def depth_state(self) -> Tuple[Table, bool]:
        if self.frame.vulkan:
            state = self.api.depthStencil
            tested, writes = state.depthTestEnable, state.depthWriteEnable
            from_zero = not self.api.viewportScissor.depthNegativeOneToOne
        else:
            state = self.api.depthState
            tested, writes = state.depthEnable, state.depthWrites
            from_zero = not self.api.vertexProcessing.clipNegativeOneToOne
        viewport, bound = self.pipe.GetViewport(0), self.pipe.GetDepthTarget()
        if viewport.minDepth == viewport.maxDepth:
            raise Refusal("a depth range of one value")
        table = {"clip_from_zero": from_zero, "depth_range": [viewport.minDepth, viewport.maxDepth],
                 "depth_test": "none"}
        function = state.depthFunction.name
        if not tested or function == "AlwaysTrue" or int(bound.resourceId) not in self.frame.textures:
            return table, False
        if function == "Equal":  # To a pre-pass, which kept the nearest.
            function = "Less" if self.lower_z_is_nearer == (viewport.minDepth < viewport.maxDepth) else "Greater"
        if not function.startswith(("Less", "Greater")):
            raise Refusal("the depth test " + function)
        self.targets["depth"] = self.target(bound)
        table["depth_test"] = function.replace("Equal", "").lower()
        table["depth_bits"] = depth_bits(self.targets["depth"]["format"])
        return table, bool(writes)

    def raster_state(self) -> Table:
        view, cut = self.pipe.GetViewport(0), self.pipe.GetScissor(0)
        viewport, scissor = [view.x, view.y, view.width, view.height], [cut.x, cut.y, cut.width, cut.height]
        anticlockwise = self.raster.frontCCW
        if not self.frame.vulkan:
            rows = next(iter(self.targets.values()))["size"][1]
            viewport[1], viewport[3] = rows - view.y, -view.height
            scissor[1] = rows - cut.y - cut.height
            if not self.api.vertexProcessing.clipOriginLowerLeft:
                viewport[1], viewport[3] = rows - view.y - view.height, view.height
                anticlockwise = not anticlockwise
        table = {"viewport": viewport, "cull": self.raster.cullMode.name.replace("NoCull", "None").lower(),
                 "front": "ccw" if anticlockwise else "cw"}
        if self.frame.vulkan or cut.enabled:
            table["scissor"] = [min(value, 1 << 20) for value in scissor]
        return table

    def attributes(self) -> Tuple[List[Table], List[int]]:
        """The last vertex stage's outputs, and where the position's words and then theirs lie in RenderDoc's rows."""
        outputs = sorted(self.last_stage.outputSignature, key=lambda o: bool(o.systemValue.name != "Position"))
        if not outputs or outputs[0].systemValue != rd.ShaderBuiltin.Position:
            raise Refusal("its vertex stage gives no position")
        attributes, columns, at = [], [0, 1, 2, 3], 4
        for output in outputs[1:]:
            kind = {"Float": "float", "SInt": "int", "UInt": "uint"}.get(output.varType.name)
            if kind is None or (self.frame.vulkan and output.regChannelMask & 1 == 0):
                raise Refusal("the varying {}, which is not 32-bit or shares a location".format(output.varName))
            if self.pipe.HasAlignedPostVSData(self.stage):
                at += -at % (4 if output.compCount == 3 else output.compCount)
            if output.systemValue == rd.ShaderBuiltin.Undefined:
                attribute = {"name": re.sub(r":(?:col|row)(\d)$", r"[\1]", output.varName), "size": output.compCount}
                if kind != "float":
                    attribute["type"] = kind
                if self.frame.vulkan:
                    attribute["location"] = output.regIndex
                attributes.append(attribute)
                columns += range(at, at + output.compCount)
            at += output.compCount
        return attributes, columns

    def instance_triangles(self, instance: int) -> Tuple[List[Triangle], "array.array[int]", int]:
        """Its triangles, its rows of vertices, and the words in a row."""
        mesh = self.replay.GetPostVSData(instance, 0, self.stage)
        if int(mesh.vertexResourceId) == 0:
            raise Refusal("RenderDoc cannot give its vertices: " + mesh.status)
        indices: Sequence[int] = range(mesh.numIndices)
        restart = None
        if int(mesh.indexResourceId) != 0 and mesh.indexByteStride != 0:
            size = mesh.indexByteStride
            data = self.replay.GetBufferData(mesh.indexResourceId, mesh.indexByteOffset, size * mesh.numIndices)
            indices = array.array({1: "B", 2: "H", 4: "I"}[size], data)
            if self.pipe.IsRestartEnabled():
                restart = self.pipe.GetRestartIndex() & ((1 << 8 * size) - 1)
        last_provokes = not self.frame.vulkan and self.api.vertexInput.provokingVertexLast
        base = mesh.baseVertex
        triangles = [(a + base, b + base, c + base)
                     for a, b, c in assemble(mesh.topology, indices, restart, last_provokes)]
        if not self.frame.vulkan and not last_provokes:
            triangles = [(b, c, a) for a, b, c in triangles]
        size = mesh.vertexByteStride * (max((max(triangle) for triangle in triangles), default=0) + 1)
        rows = array.array("I", self.replay.GetBufferData(mesh.vertexResourceId, mesh.vertexByteOffset, size))
        if 4 * len(rows) < size:
            raise Refusal("indices past the end of its vertices")
        return triangles, rows, mesh.vertexByteStride // 4

    def save_mesh(self, columns: Sequence[int]) -> Table:
        words, corners = array.array("I"), array.array("I")
        for instance in range(self.instances):
            triangles, rows, stride = self.instance_triangles(instance)
            numbers: Dict[int, int] = {}
            for index in (index for triangle in triangles for index in triangle):
                if index not in numbers:
                    numbers[index] = len(words) // len(columns)
                    words.extend(rows[index * stride + column] for column in columns)
                corners.append(numbers[index])
        values = array.array("f", words.tobytes())
        ahead = [(w, z / w) for z, w in zip(values[2::len(columns)], values[3::len(columns)]) if w > 0]
        if ahead and min(ahead)[0] < max(ahead)[0]:
            self.lower_z_is_nearer = min(ahead)[1] <= max(ahead)[1]
        return {"vertices": self.frame.save("vertices", "bin", words.tobytes()),
                "triangles": self.frame.save("triangles", "bin", corners.tobytes())}

    def shader(self) -> Table:
        code, vulkan = bytes(self.pixel.rawBytes), self.frame.vulkan
        if not vulkan and self.pixel.encoding != rd.ShaderEncoding.GLSL:
            raise Refusal("SPIR-V under OpenGL")
        table: Table = {"by_number": vulkan, "numbers": {}, "textures": {}, "samplers": {},
                        "outputs": {output.varName: output.regIndex for output in self.pixel.outputSignature}}
        if vulkan:
            table["file"] = self.frame.save("shader", "spv", code)
            table["entry"] = self.pipe.GetShaderEntryPoint(rd.ShaderStage.Pixel)
            self.add_vulkan_bindings(spirv_variables(code), table)
        else:
            table["file"] = self.frame.save("shader", "frag", code.rstrip(b"\0"))
            self.add_opengl_bindings(table)
        return table

    def block_values(self, index: int) -> Any:
        stage = rd.ShaderStage.Pixel
        bound = self.pipe.GetConstantBuffer(stage, index, 0)
        return self.replay.GetCBufferVariableContents(
            self.pipe.GetGraphicsPipelineObject(), self.pixel.resourceId, stage, self.pipe.GetShaderEntryPoint(stage),
            index, bound.resourceId, bound.byteOffset, bound.byteSize)

    def add_opengl_bindings(self, table: Table) -> None:
        seen: Set[str] = set()
        for index, block in enumerate(self.pixel.constantBlocks):
            for variable in self.block_values(index):
                # A block with an instance name comes as one struct, of the block's name.
                for member in variable.members if variable.name == block.name else [variable]:
                    if member.name in seen:
                        raise Refusal("two uniform blocks with the member " + member.name)
                    seen.add(member.name)
                    named_scalars(member, member.name, table["numbers"])
        units = self.pipe.GetBindpointMapping(rd.ShaderStage.Pixel).readOnlyResources
        for resource in self.pixel.readOnlyResources:
            unit = units[resource.bindPoint].bind
            name, _, element = re.sub(r"\[(\d+)\]$", r"\n\1", resource.name).partition("\n")
            entries = table["textures"].setdefault(name, [])
            entries += [None] * (int(element or 0) + 1 - len(entries))
            entries[int(element or 0)] = self.or_refusal(self.opengl_texture, resource, unit)

    def opengl_texture(self, resource: Any, unit: int) -> Table:
        view, sampler = self.api.textures[unit], self.api.samplers[unit]
        cube = "Cube" in resource.resType.name
        texture = self.frame.textures.get(int(view.resourceId))
        if texture is None or view.completeStatus:  # OpenGL 4.6, 11.1.3.5.
            black = self.frame.save("texture", "dds", dds(28, 1, 1, [b"\0\0\0\xff"]))
            return {"file": [black] * (6 if cube else 1), "about": "missing or incomplete"}
        if resource.resType.name == "TextureRect" or view.depthReadChannel == 1:
            raise Refusal("a rectangle or stencil texture")
        if cube and not sampler.seamlessCubeMap and sampler.filter.magnify != rd.FilterMode.Point:
            raise Refusal("a cube map that is not seamless")
        levels = min(view.numMips, texture.mips - view.firstMip)
        address = (sampler.addressS, sampler.addressT, sampler.addressR)
        state = sampler_table(sampler, address, sampler.mipLODBias, levels)
        table = self.texture(texture, texture.format, view, range(texture.arraysize), levels, state)
        if self.frame.skips_srgb(sampler.resourceId if int(sampler.resourceId) != 0 else view.resourceId, self.action):
            table.pop("srgb", None)
        return table

    def add_vulkan_bindings(self, variables: Dict[Tuple[Any, ...], str], table: Table) -> None:
        mapping = self.pipe.GetBindpointMapping(rd.ShaderStage.Pixel)
        for index, block in enumerate(self.pixel.constantBlocks):
            values, place = self.block_values(index), mapping.constantBlocks[block.bindPoint]
            if block.compileConstants:
                for number, value in zip(self.api.fragmentShader.specializationIds, values):
                    table["numbers"][variables["constant", number]] = scalars(value)
            elif place.arraySize == 1 or not block.bufferBacked:
                key = ("binding", place.bindset, place.bind) if block.bufferBacked else ("push",)
                table["numbers"][variables[key]] = [number for value in values for number in scalars(value)]
        places = [mapping.readOnlyResources[resource.bindPoint] for resource in self.pixel.readOnlyResources]
        sets = self.api.graphics.descriptorSets
        for place in places + [mapping.samplers[sampler.bindPoint] for sampler in self.pixel.samplers]:
            if not place.used or place.bindset >= len(sets) or place.bind >= len(sets[place.bindset].bindings):
                continue
            elements = list(sets[place.bindset].bindings[place.bind].binds)[:place.arraySize]
            alone = bool(elements) and elements[0].type == rd.BindType.Sampler
            table["samplers" if alone else "textures"][variables["binding", place.bindset, place.bind]] = [
                self.or_refusal(self.vulkan_sampler, e, 1000) if alone else self.or_refusal(self.vulkan_texture, e)
                for e in elements]

    def vulkan_sampler(self, bound: Any, levels: int) -> Table:
        if bound.unnormalized or int(bound.ycbcrSampler) != 0:
            raise Refusal("a sampler of unnormalised coordinates or of YCbCr")
        return sampler_table(bound, (bound.addressU, bound.addressV, bound.addressW), bound.mipBias, levels)

    def vulkan_texture(self, bound: Any) -> Optional[Table]:
        if int(bound.resourceResourceId) == 0:
            return None
        texture = self.frame.textures.get(int(bound.resourceResourceId))
        if texture is None:
            raise Refusal("a texel buffer")
        levels = min(bound.numMips, texture.mips - bound.firstMip)
        if bound.type == rd.BindType.ImageSampler:
            state = self.vulkan_sampler(bound, levels)
        else:
            state = {"max_lod": levels - 1} if levels > 1 else {"mips": False}
        layers = range(bound.firstSlice, min(bound.firstSlice + bound.numSlices, texture.arraysize))
        return self.texture(texture, texture.format if is_depth(texture.format) else bound.viewFormat, bound, layers,
                            levels, state)

    @staticmethod
    def or_refusal(describe: Any, *arguments: Any) -> Any:
        """A texture that cannot be carried over matters only if the shader reads it."""
        try:
            return describe(*arguments)
        except Refusal as refusal:
            return {"refusal": str(refusal)}

    def texture(self, texture: Any, form: Any, view: Any, layers: range, levels: int, state: Table) -> Table:
        if texture.msSamp > 1 or texture.type.name in ("Buffer", "Texture1DArray"):
            raise Refusal("a multisampled, buffer or one-dimensional array texture")
        if texture.depth > 1 and state.get("max_lod", 0) > 0:
            raise Refusal("a volume with mip levels of its own")
        first, dxgi = view.firstMip, dxgi_format(form)
        width, height, depth = (max(side >> first, 1) for side in (texture.width, texture.height, texture.depth))
        files = []
        for layer in layers if self.frame.with_data else []:
            chain = [self.frame.read_level(texture, form, first + i, layer) for i in range(levels if depth == 1 else 1)]
            size = len(chain[0]) // depth
            for z in range(depth):
                part = chain if depth == 1 else [chain[0][z * size:(z + 1) * size]]
                files.append(self.frame.save("texture", "dds", dds(dxgi, width, height, part)))
        slices = len(layers) * depth
        table = dict({"file": files}, about="{}, {} x {}{}, {}".format(
            self.frame.names.get(int(texture.resourceId), ""), width, height,
            " x {}".format(slices) if slices > 1 else "", form.Name()), **state)
        if form.SRGBCorrected():
            table["srgb"] = True
        if swizzle_letters(view.swizzle, form) != "rgba":
            table["swizzle"] = swizzle_letters(view.swizzle, form)
        return table


def chosen_draws(actions: Sequence[Any], words: str) -> List[Any]:
    match = re.fullmatch("([0-9]+)(?:-([0-9]+))?", words)
    if not match:
        raise Refusal("the draw is '{}'; it must be an event number, or a range such as 212-240".format(words))
    within = [a for a in actions if int(match.group(1)) <= a.eventId <= int(match.group(2) or match.group(1))]
    draws = list(filter(is_draw, within))
    if not draws:
        numbers = [str(action.eventId) for action in actions if is_draw(action)]
        raise Refusal("there is no draw {}; the frame has {}{}".format(
            words, ", ".join(numbers[:30]) or "none", " and more" if len(numbers) > 30 else ""))
    flags = rd.ActionFlags
    for action in within:
        if action.flags & (flags.Clear | flags.Copy | flags.Resolve | flags.BeginPass) and \
                draws[0].eventId < action.eventId < draws[-1].eventId:
            raise Refusal("event {}, among the draws, clears, copies or begins a pass; take those on one side of it"
                          .format(action.eventId))
    return draws


def describe_frame(replay: Any, folder: str, words: str) -> Table:
    if replay.GetAPIProperties().pipelineType not in (rd.GraphicsAPI.OpenGL, rd.GraphicsAPI.Vulkan):
        raise Refusal(direct3d_advice("it"))
    actions = list(all_actions(replay.GetRootActions()))
    chosen = chosen_draws(actions, words) if words else list(filter(is_draw, actions))
    frame = Frame(replay, folder, bool(words))
    table: Table = {"api": "Vulkan" if frame.vulkan else "OpenGL", "device": replaying_device(), "draws": []}
    shared = None
    targets: Dict[str, Table] = {}
    for action in chosen:
        draw = Draw(frame, action)
        described = draw.describe()
        table["draws"].append(described)
        if not words or described["refusals"]:
            continue
        targets = draw.targets
        own = [[(key, t["id"], t["level"], t["layer"], t["srgb"]) for key, t in targets.items()],
               described["targets"], described["depth"], described["writes_depth"]]
        shared = shared or own
        if own != shared:
            described["refusals"].append("its targets, write masks or depth state are not those of the draws before it")
    if words:
        table["chosen"] = words
        table["images"] = {key: [] for key in targets}
        for event in (chosen[0].eventId - 1, chosen[-1].eventId):
            replay.SetFrameEvent(event, True)
            for key, target in targets.items():
                table["images"][key].append(frame.save_target(target))
    if replay.GetFatalErrorStatus().code != rd.ResultCode.Succeeded:
        raise Refusal("the replay failed: " + replay.GetFatalErrorStatus().Message())
    return table


def direct3d_advice(subject: str) -> str:
    return subject + " is a Direct3D capture. Capture on Vulkan or OpenGL: start Unreal with -vulkan, Unity with " \
        "-force-vulkan, or Godot with --rendering-driver vulkan"


def describe_file(path: str, folder: str, words: str) -> Table:
    capture = rd.OpenCaptureFile()
    result = capture.OpenFile(path, "rdc", None)
    if result.OK() and capture.DriverName().startswith("D3D"):
        raise Refusal(direct3d_advice(path))
    if result.OK():
        result, replay = capture.OpenCapture(rd.ReplayOptions(), None)
    if result.code in (rd.ResultCode.FileIncompatibleVersion, rd.ResultCode.APIIncompatibleVersion):
        raise Refusal("{} is from another version of RenderDoc than {}; run dump_frame.py in the one that made it. {}"
                      .format(path, rd.GetVersionString(), result.Message()))
    if not result.OK():
        raise Refusal("{} is damaged, or cannot be replayed here. RenderDoc says: {}".format(path, result.Message()))
    try:
        return describe_frame(replay, folder, words)
    finally:
        replay.Shutdown()
        capture.Shutdown()


def dump(describe: Any, source: Any, folder: str, words: str) -> None:
    """frame.json comes last, so that a folder without it shows a crash."""
    os.makedirs(folder)
    try:
        table = describe(source, folder, words)
    except Refusal as refusal:
        table = {"error": str(refusal)}
    except AttributeError as error:
        table = {"error": "this script is written for the API of RenderDoc 1.24, and that of {} differs: {}".format(
            rd.GetVersionString(), error)}
    with open(os.path.join(folder, "frame.json"), "w", encoding="utf-8", errors="replace") as file:
        json.dump(dict(table, format=1), file, ensure_ascii=False)


def dump_open_capture(context: Any, folder: str, draws: str = "") -> None:
    """From RenderDoc's Python shell: dump_open_capture(pyrenderdoc, r"C:\\terrain", "212-240")"""
    context.Replay().BlockInvoke(lambda replay: dump(describe_frame, replay, folder, str(draws)))
    context.RefreshStatus()


def main(arguments: Sequence[str]) -> None:
    if len(arguments) not in (2, 3):
        sys.exit(__doc__)
    if "DISPLAY" not in os.environ:
        os.environ.setdefault("EGL_PLATFORM", "surfaceless")
    environment = rd.GlobalEnvironment()
    environment.enumerateGPUs = False
    rd.InitialiseReplay(environment, [])
    dump(describe_file, arguments[0], arguments[1], "".join(arguments[2:]))
    rd.ShutdownReplay()


if __name__ == "__main__" and "pyrenderdoc" not in globals():
    main(sys.argv[1:])
