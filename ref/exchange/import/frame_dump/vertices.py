"""A draw's vertices: as RenderDoc says that they left its last stage, and as they went into its first."""
import array
import math
import operator
import re
from typing import Any, Iterator, List, Optional

import renderdoc as rd

from . import formats
from .folder import Refusal, Table
from .replay import Draw, Replay, adapter
from .stage import Stage

TOPOLOGIES = {"TriangleList": "list", "TriangleStrip": "strip", "TriangleFan": "fan"}


def output_stage(draw: Draw) -> Any:
    return rd.MeshDataStage.GSOut if draw.later else rd.MeshDataStage.VSOut


def count_triangles(draw: Draw) -> int:
    topology, count = draw.pipe.GetPrimitiveTopology().name, draw.action.numIndices
    if draw.later and not draw.replay.with_data:  # A list's replay does not run that stage, so its input is counted.
        topology = "TriangleList"
    elif draw.later:
        mesh = draw.replay.controller.GetPostVSData(0, 0, output_stage(draw))
        topology, count = mesh.topology.name, mesh.numIndices
    if topology not in TOPOLOGIES:
        raise Refusal("it draws " + ("points" if "Point" in topology else "lines" if "Line" in topology else topology))
    return int((count // 3 if topology == "TriangleList" else max(count - 2, 0)) * draw.instances)


def column_name(name: str) -> str:
    return re.sub(r":(?:col|row)(\d)$", r"[\1]", name)


def attributes(draw: Draw) -> List[Table]:
    """The last vertex stage's outputs after the position, each with its first word in RenderDoc's rows."""
    outputs = sorted((draw.later or draw.vertex).outputSignature, key=lambda o: bool(o.systemValue.name != "Position"))
    if not outputs or outputs[0].systemValue != rd.ShaderBuiltin.Position:
        raise Refusal("its vertex stage gives no position")
    found, at = [], 4
    for output in outputs[1:]:
        kind = {"Float": "float", "SInt": "int", "UInt": "uint"}.get(output.varType.name)
        if kind is None or (draw.vulkan and output.regChannelMask & 1 == 0):
            raise Refusal("the varying {}, which is not 32-bit or shares a location".format(output.varName))
        if draw.pipe.HasAlignedPostVSData(output_stage(draw)):
            at += -at % (4 if output.compCount == 3 else output.compCount)
        if output.systemValue == rd.ShaderBuiltin.Undefined:
            found.append({"name": column_name(output.varName), "size": output.compCount, "type": kind, "word": at})
            if draw.vulkan:
                found[-1]["location"] = output.regIndex
        at += output.compCount
    return found


def read_indices(draw: Draw, buffer: Any, offset: int, size: int, count: int) -> "array.array[int]":
    """As 32-bit numbers, the greatest of which restarts a strip."""
    indices = array.array({1: "B", 2: "H", 4: "I"}[size], draw.replay.buffer(buffer, offset, size * count))
    restart = draw.pipe.GetRestartIndex() & ((1 << 8 * size) - 1) if draw.pipe.IsRestartEnabled() else None
    return array.array("I", indices if restart is None else [0xFFFFFFFF if i == restart else i for i in indices])


def given_by_renderdoc(draw: Draw) -> Table:
    replay = draw.replay
    replay.log.news()
    meshes = [replay.controller.GetPostVSData(i, 0, output_stage(draw)) for i in range(draw.instances)]
    first = meshes[0]
    if int(first.vertexResourceId) == 0:
        return {"doubt": "RenderDoc cannot give its vertices: " + first.status}
    rows = replay.buffer(first.vertexResourceId, 0, 0)
    table: Table = {"rows": replay.folder.save("rows", "bin", rows), "stride": first.vertexByteStride // 4,
                    "topology": TOPOLOGIES[first.topology.name], "base": first.baseVertex,
                    "instances": [[mesh.vertexByteOffset // 4, mesh.numIndices] for mesh in meshes]}
    if int(first.indexResourceId) != 0 and first.indexByteStride != 0:
        indices = read_indices(draw, first.indexResourceId, first.indexByteOffset, first.indexByteStride,
                               first.numIndices)
        table["indices"] = replay.folder.save("indices", "bin", indices.tobytes())
    if re.search("Failed to generate XFB varyings|Trimming .* from output", replay.log.news()):
        table["doubt"] = "RenderDoc could not link its own program to read the vertices"
    return table


def vertex_inputs(draw: Draw) -> Iterator[Any]:
    """Each with how the shader knows it."""
    given = list(draw.pipe.GetVertexInputs())
    if not draw.vulkan:
        names = {declared.varName for declared in draw.vertex.inputSignature}
        return ((column_name(each.name), each) for each in given if each.name in names)
    return ((str(attribute.location), each) for attribute in draw.api.vertexInput.attributes for each in given
            if (each.vertexBuffer, each.byteOffset, each.format) ==
            (attribute.binding, attribute.byteOffset, attribute.format))


def input_file(draw: Draw, given: Any, rows: range) -> str:
    replay, form = draw.replay, given.format
    if given.genericEnabled:
        data = array.array("I", given.genericValue.uintValue).tobytes()
        return replay.folder.save("input", "bin", data)
    buffer = draw.pipe.GetVBuffers()[given.vertexBuffer]
    size, stride = form.ElementSize(), buffer.byteStride
    whole = (len(rows) - 1) * stride + size
    data = replay.buffer(buffer.resourceId, buffer.byteOffset + given.byteOffset + rows[0] * stride, whole)
    if len(data) < whole:
        raise Refusal("it reads past the end of a vertex buffer")
    packed = bytearray(data if stride == 0 else size * len(rows))
    for byte in range(size if stride != 0 else 0):
        packed[byte::size] = data[byte::stride][:len(rows)]
    key = ("input", form.Name(), replay.folder.digest(bytes(packed)))
    if key not in replay.saved:
        replay.saved[key] = replay.folder.save("input", "bin", formats.four_words_each(form, bytes(packed)))
    return str(replay.saved[key])


def given_to_the_device(draw: Draw) -> Table:
    """Each input is a file of four words a row. Vertices count from the least that is drawn."""
    action, replay = draw.action, draw.replay
    table: Table = {"shader": Stage(draw, rd.ShaderStage.Vertex).describe(), "count": action.numIndices,
                    "topology": TOPOLOGIES[draw.pipe.GetPrimitiveTopology().name], "instances": draw.instances,
                    "first_instance": action.instanceOffset if draw.vulkan else 0, "inputs": {}}
    rows = range(action.vertexOffset, action.vertexOffset + action.numIndices)
    if action.flags & rd.ActionFlags.Indexed:
        buffer = draw.pipe.GetIBuffer()
        indices = read_indices(draw, buffer.resourceId, buffer.byteOffset + action.indexOffset * buffer.byteStride,
                               buffer.byteStride, action.numIndices)
        drawn = set(indices) - {0xFFFFFFFF}
        if len(indices) < action.numIndices or not drawn:
            raise Refusal("it reads past the end of its index buffer")
        rows = range(min(drawn) + action.baseVertex, max(drawn) + action.baseVertex + 1)
        table.update(indices=replay.folder.save("indices", "bin", indices.tobytes()), base=-min(drawn))
    table["first_vertex"] = rows[0]
    for name, given in vertex_inputs(draw):
        rate: Optional[int] = (given.instanceRate or draw.instances) if given.perInstance else None
        own = rows if rate is None else range(action.instanceOffset,
                                              action.instanceOffset + (draw.instances - 1) // rate + 1)
        table["inputs"][name] = {"file": input_file(draw, given, own), "instances_a_row": rate or 0,
                                 "type": {"UInt": "uint", "SInt": "int"}.get(given.format.compType.name, "float")}
    return table


def describe_vertices(draw: Draw) -> Table:
    if draw.vulkan:
        last_provokes = not adapter.first_vertex_provokes(draw.api)
    else:
        last_provokes = draw.api.vertexInput.provokingVertexLast
    table: Table = {"last_provokes": last_provokes}
    try:
        if draw.later:
            raise Refusal("it has a geometry or tessellation stage")
        table["inputs"] = given_to_the_device(draw)
    except Refusal as refusal:
        table["inputs"] = {"refusal": str(refusal)}
    table["outputs"] = given_by_renderdoc(draw)
    return table


def screen_box(replay: Replay, draw: Table) -> List[float]:
    """Left, top, right and bottom of its vertices, as shares of the target."""
    given, whole = draw["vertices"]["outputs"], [0.0, 0.0, 1.0, 1.0]
    if "rows" not in given:
        return whole
    words, stride = array.array("f", replay.folder.read(given["rows"])), given["stride"]
    w = words[3::stride]
    if not w or not min(w) > 0:
        return whole
    edges = []
    for axis, size in enumerate(next(iter(draw["targets"].values()))["size"]):
        start, length = draw["state"]["viewport"][axis::2]
        places = list(map(operator.truediv, words[axis::stride], w))
        edges.append(sorted((start + length * (end + 1) / 2) / size for end in (min(places), max(places))))
    box = [edges[0][0], edges[1][0], edges[0][1], edges[1][1]]
    return box if math.isfinite(sum(box)) else whole
