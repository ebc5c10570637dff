"""Neighbouring draws that can be judged together, from one picture before them and one after."""
from typing import Iterable, Iterator, List

from .folder import Table
from .replay import Replay

GRID = 64


def cells_under(draw: Table) -> int:
    """A bit for each cell of a grid over the target that the draw's box meets."""
    left, top, right, bottom = (int(min(max(edge, 0), 0.999) * GRID) for edge in draw.get("box", (0, 0, 1, 1)))
    return sum(((2 << right) - (1 << left)) << GRID * y for y in range(top, bottom + 1))


def hides(draw: Table) -> bool:
    """Whether what it is drawn over may leave no trace."""
    return not draw["refusals"] and any(output.get("blend", {}).get("color", [])[1:] != ["one", "add"]
                                        for output in draw["outputs"].values())


def stands_alone(draw: Table) -> bool:
    """A replay that draws nothing does not have what the frame drew, nor see which of an array's textures are read."""
    stages = [draw.get("shader", {}), draw.get("vertices", {}).get("inputs", {}).get("shader", {})]
    if stages[0].get("has_arrays"):
        return True
    return not draw["targets"] or any(entry and ("drawn" in entry or "storage" in entry)
                                      for stage in stages for kind in ("textures", "buffers")
                                      for entries in stage.get(kind, {}).values() for entry in entries)


def alike(a: Table, b: Table) -> bool:
    def shared(draw: Table) -> object:
        return [draw["targets"], draw["depth"], draw["refusals"], draw["state"]["depth_test"],
                draw["state"]["depth_write"], [output["storage"] for output in draw["outputs"].values()]]

    return not stands_alone(a) and not stands_alone(b) and shared(a) == shared(b)


def into_runs(replay: Replay, draws: Iterable[Table]) -> Iterator[List[Table]]:
    """In a run, later draws leave at least half of each one's box in sight."""
    run: List[Table] = []
    whole: List[int] = []
    in_sight: List[int] = []
    for draw in draws:
        cells = cells_under(draw)
        left = [seen & ~cells if hides(draw) else seen for seen in in_sight]
        if run and (not alike(run[0], draw) or replay.last_other_action(draw["draw"]) > run[0]["draw"] or
                    not replay.are_neighbours(run[-1]["draw"], draw["draw"]) or
                    any(2 * bin(seen).count("1") < bin(own).count("1") for seen, own in zip(left, whole))):
            yield run
            run, whole, left = [], [], []
        run.append(draw)
        whole.append(cells)
        in_sight = left + [cells]
    if run:
        yield run
