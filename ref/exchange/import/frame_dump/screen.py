"""The picture that the frame ends with, and whether the replay gives the one that the program showed."""
from typing import Any, List, Optional, Sequence

import renderdoc as rd

from . import formats
from .folder import Refusal, Table
from .replay import Replay, is_draw
from .targets import Target

CELLS = 8


def cell_means(rows: Sequence[bytes], size: int) -> List[float]:
    """Of green, which is the second byte of a pixel in either order of channels."""
    def part(whole: Any, i: int) -> Any:
        return whole[i * len(whole) // CELLS:(i + 1) * len(whole) // CELLS]

    cells = (b"".join(part(row[1::size], x) for row in part(rows, y)) for y in range(CELLS) for x in range(CELLS))
    return [sum(cell) / max(len(cell), 1) / 255 for cell in cells]


def differs_from_thumbnail(target: Target, thumbnail: Any) -> bool:
    """A replay that went wrong is black or garbled. A thumbnail is small and lossy, and may be of another device."""
    width, height, data = thumbnail.width, thumbnail.height, bytes(thumbnail.data)
    if min(width, height) < CELLS or len(data) != 3 * width * height or target.format.compByteWidth != 1 or \
            target.format.type != rd.ResourceFormatType.Regular or target.format.compCount < 3:
        return False
    if abs(width * target.size[1] / (height * target.size[0]) - 1) > 0.1:  # It is of another window.
        return False
    shown = cell_means([data[3 * width * y:3 * width * (y + 1)] for y in range(height)], 3)
    if max(shown) == 0:  # RenderDoc could not read the window.
        return False
    replayed = cell_means(target.rows(0), target.format.compCount)
    upturned = [replayed[(CELLS - 1 - i // CELLS) * CELLS + i % CELLS] for i in range(len(replayed))]
    return all(sum(abs(a - b) > 0.1 for a, b in zip(shown, cells)) > len(shown) / 4 for cells in (replayed, upturned))


def describe_screen(replay: Replay, thumbnail: Optional[Any]) -> Table:
    end = replay.actions[-1].eventId
    presented = [a.copyDestination for a in replay.actions if a.flags & rd.ActionFlags.Present]
    shown = [replay.textures[int(each)] for each in presented if int(each) in replay.textures]
    shown = [texture for texture in shown
             if texture.creationFlags & rd.TextureCategory.SwapBuffer and replay.last_write(texture, end) > 0]
    drawn = [replay.textures[int(a.outputs[0])] for a in replay.actions
             if is_draw(a) and int(a.outputs[0]) in replay.textures]
    if not shown and not drawn:
        return {}
    texture = (shown or drawn)[-1]
    try:
        target = Target(replay, texture, texture.format, formats.dxgi_format(texture.format), 0, 0)
        replay.go(end)
        table: Table = {"screen": dict(target.describe(), after=target.after(end))}
        if shown and thumbnail is not None and differs_from_thumbnail(target, thumbnail):
            table["refusal"] = "RenderDoc's replay does not give the picture in the capture's thumbnail"
        return table
    except Refusal:
        return {}
