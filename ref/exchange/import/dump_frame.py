"""Takes the draws out of a RenderDoc capture, into a folder that groundtruth's import, check and diff read.

Inside RenderDoc, run this file from the Python shell, and then call dump_open_capture.
"""
import argparse
import inspect
import os
import sys
from typing import Any

sys.path.insert(0, os.path.dirname(os.path.abspath(inspect.stack()[0].filename)))  # RenderDoc sets no __file__.
sys.dont_write_bytecode = True
try:
    import renderdoc as rd
except ImportError:
    sys.exit(3)  # The caller tries another Python, and then says what to install.

from frame_dump import frame, mesa  # noqa: E402
from frame_dump.folder import Folder  # noqa: E402
from frame_dump.job import Job, Request  # noqa: E402


def dump_open_capture(context: Any, path: str, draws: str = "") -> None:
    """From RenderDoc's Python shell: dump_open_capture(pyrenderdoc, r"C:\\frame"), or with draws such as "212-240"."""
    folder, thumbnail = Folder(path), frame.thumbnail_of(context.Replay().GetCaptureFile())
    context.Replay().BlockInvoke(lambda controller: frame.explaining_failure(
        folder, lambda: frame.dump_draws(controller, folder, Request(draws=str(draws)), thumbnail)))
    context.RefreshStatus()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture")
    parser.add_argument("folder")
    parser.add_argument("draws", nargs="?", default="", help="an event number, or FIRST-LAST (default: all)")
    parser.add_argument("--job", type=Job, default=Job.keep, help="list leaves out textures, vertices and targets")
    parser.add_argument("--shard", nargs=2, type=int, default=(1, 1), metavar=("K", "N"), help="part K of N")
    parser.add_argument("--log", help="a file for all that RenderDoc and the driver print")
    asked = parser.parse_args()
    if asked.log:
        log = os.open(asked.log, os.O_WRONLY | os.O_CREAT)
        os.dup2(log, 1)
        os.dup2(log, 2)
    if "DISPLAY" not in os.environ:
        os.environ.setdefault("EGL_PLATFORM", "surfaceless")
    mesa.ask_for_narrow_bounds()
    if not asked.job.rasterizes():
        os.environ[mesa.NO_RASTER] = "1"
    environment = rd.GlobalEnvironment()
    environment.enumerateGPUs = False
    rd.InitialiseReplay(environment, [])
    folder = Folder(asked.folder, shared=asked.job in (Job.count, Job.state))
    frame.explaining_failure(
        folder, lambda: frame.dump_file(folder, Request(asked.job, asked.draws, asked.shard, asked.capture)))
    rd.ShutdownReplay()


if __name__ == "__main__" and "pyrenderdoc" not in globals():
    main()
