"""One stage of a draw: its shader, and all that is bound to it."""
import array
import math
import re
from typing import Any, Dict, List, Tuple

import renderdoc as rd

from . import formats
from .descriptors import Bound
from .folder import Refusal, Table
from .replay import Draw, adapter
from .textures import sampler_table, texture_table


def spelt(numbers: List[Any]) -> List[Any]:
    """JSON has no NaN or infinity."""
    return [number if math.isfinite(number) else str(number) for number in numbers]


def scalars(variable: Any) -> List[Any]:
    """In SPIR-V's order, so a matrix column by column."""
    if len(variable.members) > 0:
        return [number for member in variable.members for number in scalars(member)]
    field = {"Float": "f32v", "Double": "f64v", "SInt": "s32v", "UInt": "u32v", "Bool": "u32v"}.get(variable.type.name)
    if field is None:
        raise Refusal("the uniform {}, of type {}".format(variable.name, variable.type.name))
    values, rows, columns = getattr(variable.value, field), variable.rows, variable.columns
    return spelt([values[r * columns + c] for c in range(columns) for r in range(rows)])


def named_scalars(variable: Any, name: str, into: Table) -> None:
    """Takes structs apart, as in "lights[1].colour"."""
    members = list(variable.members)
    is_array = bool(members) and members[0].name.endswith("]")
    if not members or (is_array and len(members[0].members) == 0):
        if name in into:
            raise Refusal("two uniform blocks with the member " + name)
        into[name] = scalars(variable)
        return
    for i, member in enumerate(members):
        named_scalars(member, "{}[{}]".format(name, i) if is_array else name + "." + member.name, into)


def spirv_variables(code: bytes) -> Dict[Tuple[Any, ...], List[str]]:
    """The numbers of the variables at each ("binding", set, binding), ("constant", id) or ("push",)."""
    words = array.array("I", code)
    decorations: Dict[int, Dict[int, int]] = {}
    found: Dict[Tuple[Any, ...], List[str]] = {}
    at = 5
    while at < len(words) and words[at] & 0xFFFF != 54:  # OpFunction
        count, opcode = words[at] >> 16, words[at] & 0xFFFF
        if opcode == 71 and count == 4:  # OpDecorate
            decorations.setdefault(words[at + 1], {})[words[at + 2]] = words[at + 3]
        if opcode == 59 and words[at + 3] == 9:  # OpVariable, PushConstant
            found.setdefault(("push",), []).append(str(words[at + 2]))
        at += max(count, 1)
    for number, of in decorations.items():
        if 1 in of:  # SpecId
            found.setdefault(("constant", of[1]), []).append(str(number))
        if 33 in of:  # Binding, and DescriptorSet
            found.setdefault(("binding", of.get(34, 0), of[33]), []).append(str(number))
    return found


class Stage:
    """Vulkan's variables are known by their number in the SPIR-V, and OpenGL's by name."""

    def __init__(self, draw: Draw, stage: Any) -> None:
        self.draw, self.stage, self.replay = draw, stage, draw.replay
        self.reflection = draw.pipe.GetShaderReflection(stage)
        self.state = draw.api.fragmentShader if stage == rd.ShaderStage.Pixel else draw.api.vertexShader
        self.code = bytes(self.reflection.rawBytes)
        self.table: Table = {"by_number": draw.vulkan, "numbers": {}, "buffers": {}, "textures": {}, "samplers": {}}
        self.variables = spirv_variables(self.code) if draw.vulkan else {}

    def describe(self) -> Table:
        draw, table, pixel = self.draw, self.table, self.stage == rd.ShaderStage.Pixel
        if draw.vulkan:
            table["file"] = self.replay.folder.save("shader", "spv", self.code)
            table["entry"] = draw.pipe.GetShaderEntryPoint(self.stage)
            table["has_arrays"] = adapter.has_arrays(draw.pipe, self.stage)
        elif self.reflection.encoding == rd.ShaderEncoding.GLSL:
            text = self.code.rstrip(b"\0")
            if self.replay.chunks.embedded and not re.search(rb"(?m)^\s*#\s*version\b", text):
                text = b"#version 100\n" + text  # GLSL ES 1.00, 3.4.
            table["file"] = self.replay.folder.save("shader", "frag" if pixel else "vert", text)
        else:
            raise Refusal("SPIR-V under OpenGL")
        if pixel:
            table["outputs"] = {output.varName: output.regIndex for output in self.reflection.outputSignature}
        for bound in adapter.bound_to(self.replay.controller, draw.api, draw.vulkan, self.stage):
            if bound.kind == "constantBlocks":
                self.add_block(bound)
            elif bound.kind == "samplers":
                self.add("samplers", bound, lambda: sampler_table(draw, bound, 1000))
            elif not bound.declared.isTexture or adapter.shape_of(bound.declared) == "Buffer":
                self.add("buffers", bound, lambda: self.buffer(bound, 0, bound.declared.isTexture))
            else:
                self.add("textures", bound, lambda: texture_table(draw, bound))
        return table

    def add(self, kind: str, bound: Bound, describe: Any) -> None:
        """What cannot be carried over matters only if the shader reads it."""
        try:
            entry = describe()
        except Refusal as refusal:
            entry = {"refusal": str(refusal)}
        if self.draw.vulkan:
            names, element = self.variables.get(("binding",) + bound.place, []), bound.element
        else:
            name, _, index = re.sub(r"\[(\d+)\]$", r"\n\1", bound.declared.name).partition("\n")
            names, element = [name], int(index or 0)
        for name in names:
            entries = self.table[kind].setdefault(name, [])
            entries += [None] * (element + 1 - len(entries))
            entries[element] = entry

    def buffer(self, bound: Bound, most: int, typed: bool = False) -> Table:
        view, replay = bound.descriptor, self.replay
        table: Table = {"block": "set{}_binding{}".format(*bound.place)} if self.draw.vulkan else {}
        if bound.kind != "constantBlocks":
            table["storage"] = "texels" if typed else "block"
            if not replay.with_data:
                return table
        if typed and not self.draw.vulkan:
            if int(view.resource) not in replay.textures:
                raise Refusal("no texture is bound to it")
            texture = replay.textures[int(view.resource)]
            data = formats.four_words_each(texture.format, replay.texels(texture, 0, 0))
        else:
            size = min(view.byteSize or 1 << 62, most or 1 << 62)
            data = getattr(view, "inlineData", b"") or replay.buffer(view.resource, view.byteOffset, size % (1 << 62))
            data = formats.four_words_each(view.format, data) if typed else data and data.ljust(most, b"\0")
        return dict(table, file=replay.folder.save("buffer", "bin", data))

    def values(self, bound: Bound) -> Any:
        pipe, view = self.draw.pipe, bound.descriptor
        backed = bound.declared.bufferBacked and self.replay.with_data
        return self.replay.controller.GetCBufferVariableContents(
            pipe.GetGraphicsPipelineObject(), self.reflection.resourceId, self.stage,
            pipe.GetShaderEntryPoint(self.stage), bound.number, view.resource if backed else rd.ResourceId.Null(),
            view.byteOffset, view.byteSize)

    def add_block(self, bound: Bound) -> None:
        block, numbers = bound.declared, self.table["numbers"]
        if block.compileConstants:
            for constant, value in zip(self.state.specializationIds, self.values(bound)):
                numbers.update({name: scalars(value) for name in self.variables["constant", constant]})
        elif self.draw.vulkan and not block.bufferBacked and ("binding",) + bound.place not in self.variables:
            pushed = bytes(self.draw.api.pushconsts).ljust(256, b"\0")  # Engines leave out what a variant never reads.
            entry = {"block": "push", "file": self.replay.folder.save("buffer", "bin", pushed)}
            self.table["buffers"].update({name: [entry] for name in self.variables["push", ]})
        elif self.draw.vulkan or (block.bufferBacked and self.is_std140(block.name)):
            self.add("buffers", bound, lambda: self.buffer(bound, block.byteSize))
        else:
            for variable in self.values(bound):
                # A block with an instance name comes as one struct, of the block's name.
                for member in variable.members if variable.name == block.name else [variable]:
                    named_scalars(member, member.name, numbers)
            if not block.bufferBacked and any("." in name for name in numbers):
                # RenderDoc may give zeros for an array of one struct, under a name without the [0].
                recorded = self.replay.chunks.uniforms(self.state.programResourceId, self.draw.chunk, "[0].")
                numbers.update({name: spelt(values) for name, values in recorded.items() if name not in numbers})

    def is_std140(self, block: str) -> bool:
        """Any other layout is the driver's own, which only RenderDoc can ask for."""
        name = re.escape(block.partition("[")[0].encode())
        return bool(re.search(rb"std140[^;{}]*\buniform\s+" + name + rb"\b", self.code))
