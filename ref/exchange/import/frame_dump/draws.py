"""The record of one draw."""
import re
from typing import Any, Dict, Iterator, Sequence

import renderdoc as rd

from .folder import Refusal, Table
from .replay import MESH_DRAW, Draw, Replay
from .stage import Stage
from .state import State
from .targets import Target
from .vertices import attributes, count_triangles, describe_vertices, screen_box


def other_api(error: AttributeError) -> str:
    return "the API of RenderDoc {} differs from those that dump_frame.py knows: {}".format(
        rd.GetVersionString(), error)


def add_pictures(targets: Dict[str, Target], tables: Table, first: int, last: int) -> None:
    for target in targets.values():
        target.replay.note_write(target.texture, last)
    for when, event in (("after", last), ("before", first - 1)):
        for key, target in targets.items():
            tables[key][when] = target.after(event)


def fill_record(draw: Draw, table: Table, with_pictures: bool) -> None:
    replay, event, state = draw.replay, draw.action.eventId, State(draw)
    state.read()
    table.update(state=state.keys, outputs=state.outputs, depth=state.depth, refusals=list(state.refusals()),
                 targets={key: target.describe() for key, target in state.targets.items()})
    try:
        table["triangles"] = count_triangles(draw)
        if draw.pixel is not None:
            table["shader"] = Stage(draw, rd.ShaderStage.Pixel).describe()
        if not table["refusals"]:
            table["attributes"] = attributes(draw)
            if replay.with_data and table["triangles"] > 0:
                table["vertices"] = describe_vertices(draw)
                table["box"] = screen_box(replay, table)
    except Refusal as refusal:
        table["refusals"].append(str(refusal))
    if with_pictures:
        add_pictures(state.targets, table["targets"], event, event)
        for read in draw.before:
            replay.go(event - 1)
            read()


def blank_record(replay: Replay, action: Any) -> Table:
    return {"draw": action.eventId, "name": action.GetName(replay.controller.GetStructuredFile()), "triangles": 0,
            "pixels": 0, "refusals": [], "targets": {}}


def record_of(replay: Replay, action: Any, with_pictures: bool) -> Table:
    table = blank_record(replay, action)
    try:
        if action.flags & MESH_DRAW:
            raise Refusal("a mesh shader")
        fill_record(Draw(replay, action), table, with_pictures)
    except Refusal as refusal:
        table.update(refusals=table["refusals"] + [str(refusal)], targets={})
    except AttributeError as error:
        table.update(refusals=[other_api(error)], targets={})
    return table


def only_data_changed(replay: Replay, action: Any, previous: Any) -> bool:
    calls = [replay.chunks.all[event.chunkIndex] for event in action.events]
    modes = [call.FindChild("mode") for call in (calls[-1], replay.chunks.all[previous.events[-1].chunkIndex])]
    return action.events[0].eventId == previous.eventId + 1 and not action.flags & MESH_DRAW and \
        len({mode.AsInt() if mode else None for mode in modes}) == 1 and \
        all(re.match(r"glUniform(Matrix|\df)|glBindBuffer$|gl.*VertexA|vkCmdBind(Vertex|Index)Buffer|vkCmdPushConst",
                     call.name) for call in calls[:-1])


def listed_records(replay: Replay, actions: Sequence[Any]) -> Iterator[Table]:
    """A draw that differs from the one before only in numbers and vertices is listed without going to it."""
    table: Table = {}
    for i, action in enumerate(actions):
        last = actions[i - 1]
        instances = [a.numInstances if a.flags & rd.ActionFlags.Instanced else 1 for a in (action, last)]
        is_list = i > 0 and last.numIndices > 3 and 3 * table["triangles"] == last.numIndices * instances[1] > 0
        if is_list and only_data_changed(replay, action, last):
            fresh = blank_record(replay, action)
            table = dict(table, draw=fresh["draw"], name=fresh["name"], triangles=action.numIndices // 3 * instances[0])
        else:
            table = record_of(replay, action, False)
        yield table
