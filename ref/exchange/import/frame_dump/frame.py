"""Goes through a capture's draws."""
import os
import re
from typing import Any, Dict, Iterator, List, Optional, Sequence

import renderdoc as rd

from .draws import add_pictures, listed_records, other_api, record_of
from .folder import Folder, Refusal, Table
from .job import Job, Request
from .mesa import NO_DEVICE
from .replay import Draw, Replay, is_draw
from .runs import into_runs, stands_alone
from .screen import describe_screen
from .state import State

FORMAT = 2
FEW_DRAWS = 48  # No more than this are each replayed, however slow the device.


def chosen_draws(actions: Sequence[Any], words: str) -> List[Any]:
    draws = list(filter(is_draw, actions))
    if not words:
        return draws
    matches = [re.fullmatch("([0-9]+)(?:-([0-9]+))?", part) for part in words.split(",")]
    ranges = [(int(match.group(1)), int(match.group(2) or match.group(1))) for match in matches if match]
    if len(ranges) < len(matches):
        raise Refusal("the draw is '{}'; it must be an event number, or a range such as 212-240".format(words))
    within = [action for action in draws if any(first <= action.eventId <= last for first, last in ranges)]
    if not within:
        numbers = [str(action.eventId) for action in draws]
        raise Refusal("there is no draw {}; the frame has {}{}".format(
            words, ", ".join(numbers[:30]) or "none", " and more" if len(numbers) > 30 else ""))
    return within


def count_pixels(replay: Replay) -> Dict[str, int]:
    """OpenGL ES has no such counter."""
    controller, replay.event = replay.controller, -1
    if rd.GPUCounter.SamplesPassed not in controller.EnumerateCounters():
        return {}
    return {str(each.eventId): each.value.u64 for each in controller.FetchCounters([rd.GPUCounter.SamplesPassed])}


def records_by_runs(replay: Replay, actions: Sequence[Any], helper: Any) -> Iterator[Table]:
    by_event = {action.eventId: action for action in actions}
    states = (replay.folder.wait_for("state-{}.json".format(action.eventId), helper) or
              record_of(replay, action, False) for action in actions)
    for run in into_runs(replay, states):
        first, last = run[0]["draw"], run[-1]["draw"]
        if stands_alone(run[0]):
            yield record_of(replay, by_event[first], True)
            continue
        state = State(Draw(replay, by_event[last]))
        state.read()
        add_pictures(state.targets, run[0]["targets"], first, last)
        yield from (dict(draw, targets=run[0]["targets"], run=[first, last]) for draw in run)


def dump_draws(controller: Any, folder: Folder, request: Request, thumbnail: Optional[Any]) -> None:
    if controller.GetAPIProperties().pipelineType not in (rd.GraphicsAPI.OpenGL, rd.GraphicsAPI.Vulkan):
        raise Refusal(direct3d_advice("it"))
    job = request.job
    replay = Replay(controller, folder, job != Job.list)
    chosen, (index, count) = chosen_draws(replay.actions, request.draws), request.shard
    own = chosen[(index - 1) * len(chosen) // count:index * len(chosen) // count]
    if job == Job.count:
        return folder.publish("counted.json", {"device": replay.log.device(), "pixels": count_pixels(replay)})
    if job == Job.state:
        for action in own:
            folder.publish("state-{}.json".format(action.eventId), record_of(replay, action, False))
        return

    device = replay.log.device()
    helper = None
    software = "llvmpipe" in device or NO_DEVICE in os.environ
    if software and (job == Job.list or (job == Job.runs and len(own) > FEW_DRAWS)):
        helper = request.start_helper(Job.count if job == Job.list else Job.state, folder.path)
    try:
        head: Table = {"format": FORMAT, "renderdoc": rd.GetVersionString(), "device": device,
                       "api": "Vulkan" if replay.vulkan else "OpenGL ES" if replay.chunks.embedded else "OpenGL",
                       "with_data": replay.with_data, "chosen": request.draws,
                       "draws": [action.eventId for action in chosen], "interruptions": replay.others}
        pixels: Table = count_pixels(replay) if job in (Job.keep, Job.list) and not helper else {}
        records: Any = (record_of(replay, action, True) for action in own)
        if job == Job.list:
            records = list(listed_records(replay, own))
            counted = helper and folder.wait_for("counted.json", helper)
            if counted:
                pixels, head["device"] = counted["pixels"], counted["device"]
        else:
            head.update(describe_screen(replay, thumbnail))
            records = records_by_runs(replay, own, helper) if helper else records
        folder.publish("frame.json", head)
        for record in records:
            record["pixels"] = pixels.get(str(record["draw"]), 0)
            folder.publish("draw-{}.json".format(record["draw"]), record)
    finally:
        if helper:
            helper.kill()
            helper.wait()


def direct3d_advice(subject: str) -> str:
    return subject + " is a Direct3D capture. Capture on Vulkan or OpenGL: start Unreal with -vulkan, Unity with " \
        "-force-vulkan, or Godot with --rendering-driver vulkan"


def thumbnail_of(capture: Any) -> Any:
    return capture.GetThumbnail(rd.FileType.Raw, 256)


def dump_file(folder: Folder, request: Request) -> None:
    path, capture = str(request.capture), rd.OpenCaptureFile()
    result = capture.OpenFile(path, "rdc", None)
    if result.OK() and capture.DriverName().startswith("D3D"):
        raise Refusal(direct3d_advice(path))
    if result.OK():
        if request.job == Job.list and capture.DriverName().startswith("OpenGL"):
            os.environ[NO_DEVICE] = "1"
        result, controller = capture.OpenCapture(rd.ReplayOptions(), None)
    if result.code in (rd.ResultCode.FileIncompatibleVersion, rd.ResultCode.APIIncompatibleVersion):
        raise Refusal("{} is from another version of RenderDoc than {}; run dump_frame.py in the one that made it. {}"
                      .format(path, rd.GetVersionString(), result.Message()))
    if not result.OK():
        raise Refusal("{} is damaged, or cannot be replayed here; copy it again, or run on the machine that made it.\n"
                      "  RenderDoc says: {}".format(path, result.Message()))
    try:
        dump_draws(controller, folder, request, thumbnail_of(capture))
    finally:
        controller.Shutdown()
        capture.Shutdown()


def explaining_failure(folder: Folder, dump: Any) -> None:
    try:
        dump()
    except Refusal as refusal:
        folder.publish("frame.json", {"format": FORMAT, "error": str(refusal)})
    except AttributeError as error:
        folder.publish("frame.json", {"format": FORMAT, "error": other_api(error)})
