"""What a run of the script is for."""
import enum
import os
import subprocess
import sys
from typing import NamedTuple, Optional, Sequence

from .mesa import NO_DEVICE, NO_RASTER


class Job(enum.Enum):
    keep = "keep"  # Everything, to be read later or elsewhere.
    each = "each"  # All but the counts of pixels.
    runs = "runs"  # The same, but draws may share their pictures of the targets where that saves much time.
    list = "list"  # No textures, vertices or targets.
    count = "count"  # The counts alone, for `list`.
    state = "state"  # No targets, for `runs`.

    def rasterizes(self) -> bool:
        return self not in (Job.list, Job.state)


class Request(NamedTuple):
    job: Job = Job.keep
    draws: str = ""
    shard: Sequence[int] = (1, 1)
    capture: Optional[str] = None  # None inside RenderDoc.

    def start_helper(self, job: Job, folder: str) -> "subprocess.Popen[bytes]":
        """Another replay of the capture, into the same folder."""
        environment = {name: value for name, value in os.environ.items() if name not in (NO_RASTER, NO_DEVICE)}
        return subprocess.Popen([sys.executable, sys.argv[0], "--job", job.value, "--shard", *map(str, self.shard),
                                 "--", str(self.capture), folder, self.draws], env=environment)
