"""What a render target holds at an event."""
from typing import Any, List

from . import formats
from .folder import Table
from .readback import true_texels
from .replay import Replay

BAND_ROWS = 32  # A draw changes few of a target's bands, and the others are saved once.


class Target:
    def __init__(self, replay: Replay, texture: Any, form: Any, dxgi: int, level: int, layer: int,
                 stencil: bool = False) -> None:
        self.replay, self.texture, self.format, self.level, self.layer = replay, texture, form, level, layer
        self.stencil, self.dxgi = stencil, formats.R8_UNORM if stencil else dxgi
        self.size = (max(texture.width >> level, 1), max(texture.height >> level, 1))
        self.samples = max(texture.msSamp, 1)

    def describe(self) -> Table:
        return {"id": int(self.texture.resourceId), "level": self.level, "layer": self.layer, "size": self.size,
                "name": self.replay.names.get(int(self.texture.resourceId), ""), "format": self.format.Name()}

    def key(self, event: int) -> Any:
        return ("target", int(self.texture.resourceId), self.level, self.layer, self.dxgi,
                self.replay.last_write(self.texture, event), self.replay.last_other_action(event))

    def after(self, event: int) -> List[List[str]]:
        """For each sample, the files of its bands from the top."""
        key = self.key(event)
        if key not in self.replay.saved:
            self.replay.go(event)
            self.replay.saved[key] = [self.save_bands(sample) for sample in range(self.samples)]
        bands: List[List[str]] = self.replay.saved[key]
        return bands

    def rows(self, sample: int) -> List[bytes]:
        """As it is now, from the top."""
        data = true_texels(self.replay, self.texture, self.level, self.layer, sample,
                           "stencil buffer" if self.stencil else "depth buffer")
        size = len(data) // self.size[1]
        rows = [data[y * size:(y + 1) * size] for y in range(self.size[1])]
        return rows if self.replay.vulkan else rows[::-1]

    def save_bands(self, sample: int) -> List[str]:
        replay, rows, width, files = self.replay, self.rows(sample), self.size[0], []
        for top in range(0, len(rows), BAND_ROWS):
            band = rows[top:top + BAND_ROWS]
            data = b"".join(band)
            key = ("band", self.format.Name(), self.dxgi, width, replay.folder.digest(data))
            if key not in replay.saved:
                data = formats.stencil_bytes(self.format, data, not replay.vulkan) if self.stencil else \
                    formats.texel_bytes(self.format, data, width * len(band), not replay.vulkan)
                replay.saved[key] = replay.folder.save("band", "dds", formats.dds(self.dxgi, width, len(band), [data]))
            files.append(replay.saved[key])
        return files
