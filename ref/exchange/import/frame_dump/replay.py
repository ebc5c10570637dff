"""A capture being replayed. Going to an event replays all before it, so nothing is read twice."""
import bisect
import os
import re
from typing import Any, Dict, Iterator, List, Set, Tuple

import renderdoc as rd

from . import before_descriptors, descriptors, formats, mesa
from .chunks import Chunks
from .folder import Folder, Refusal

adapter: Any = descriptors if hasattr(rd, "UsedDescriptor") else before_descriptors

MESH_DRAW = getattr(rd.ActionFlags, "MeshDispatch", rd.ActionFlags.NoFlags)
CHANGES_TARGETS = rd.ActionFlags.Clear | rd.ActionFlags.Copy | rd.ActionFlags.Resolve | rd.ActionFlags.PassBoundary


def all_actions(actions: Any) -> Iterator[Any]:
    for action in actions:
        yield action
        yield from all_actions(action.children)


def is_draw(action: Any) -> bool:
    return bool(action.flags & (rd.ActionFlags.Drawcall | MESH_DRAW)) and len(action.children) == 0


class Log:
    """RenderDoc says some things only here."""

    def __init__(self) -> None:
        self.read_to = 0

    def news(self) -> str:
        with open(rd.GetLogFile(), "rb") as log:
            log.seek(self.read_to)
            text = log.read()
        self.read_to += len(text)
        # Replays that start within one second share the file.
        own = re.findall(r"(?m)^\w+ 0*{}: .*\n".format(os.getpid()), text.decode("utf-8", "replace"))
        return "".join(own).replace("\r", "")

    def device(self) -> str:
        """GetDriverInformation opens the default device, and breaks a Vulkan replay."""
        text = self.news()
        offered = re.findall(r"Replay has physical device (\d+) available:\n.*Log +- +- (.*) \(ver .*\n"
                             r"(?:.* driver: .*\((Mesa [\d.]+))?", text)
        vulkan = {number: name + (mesa and ", " + mesa) for number, name, mesa in offered}
        found = re.findall(r"Running GL replay on: (.*)|Creating replay device from physical device (\d+)", text)
        return mesa.with_filtering(str(found and (found[-1][0] or vulkan.get(found[-1][1])) or "an unknown device"))


class Replay:
    def __init__(self, controller: Any, folder: Folder, with_data: bool) -> None:
        self.controller, self.folder, self.with_data = controller, folder, with_data
        self.vulkan = bool(controller.GetAPIProperties().pipelineType == rd.GraphicsAPI.Vulkan)
        self.textures = {int(texture.resourceId): texture for texture in controller.GetTextures()}
        self.names = {int(resource.resourceId): resource.name for resource in controller.GetResources()}
        self.actions = list(all_actions(controller.GetRootActions()))
        self.others = [0] + [a.eventId for a in self.actions if a.flags & CHANGES_TARGETS]
        self.draws = [a.eventId for a in self.actions if is_draw(a)]
        self.chunks = Chunks(controller.GetStructuredFile())
        self.log = Log()
        self.event = -1
        self.writes: Dict[int, List[int]] = {}
        self.untracked: Set[int] = set()  # Textures whose writes RenderDoc is seen to miss.
        self.coarse_depths: Set[int] = set()  # Depth buffers that could be read only through their pictures.
        self.saved: Dict[Tuple[Any, ...], Any] = {}  # What was made of a resource, by its version.

    def go(self, event: int) -> None:
        """To just after the event."""
        if event != self.event:
            self.controller.SetFrameEvent(event, True)
            self.event = event
        status = self.controller.GetFatalErrorStatus()
        if status.code != rd.ResultCode.Succeeded:
            raise Refusal("the replay failed: " + status.Message())

    def last_write(self, texture: Any, event: int) -> int:
        """The last event up to this one that may have changed the texture, or 0."""
        key = int(texture.resourceId)
        if key not in self.writes:
            self.writes[key] = [0] + sorted(
                use.eventId for use in self.controller.GetUsage(texture.resourceId)
                if not re.search("_Resource|Src$|Barrier|InputTarget", use.usage.name))
        # OpenGL's views share texels, and RenderDoc does not join their uses.
        if self.chunks.has_views or key in self.untracked:
            return event
        return self.writes[key][bisect.bisect_right(self.writes[key], event) - 1]

    def note_write(self, texture: Any, event: int) -> None:
        """If OpenGL's framebuffer was bound before the frame, RenderDoc 1.24 gives its draws to the window."""
        if self.last_write(texture, event) != event:
            self.untracked.add(int(texture.resourceId))

    def is_drawn(self, texture: Any) -> bool:
        key = ("drawn", int(texture.resourceId))
        if key not in self.saved:
            self.saved[key] = any(re.search("ColorTarget|StencilTarget|RWResource|Resolve(Dst)?$", use.usage.name)
                                  for use in self.controller.GetUsage(texture.resourceId))
        return bool(self.saved[key])

    def last_other_action(self, event: int) -> int:
        """RenderDoc does not list every clear or pass among the uses of a texture."""
        return int(self.others[bisect.bisect_right(self.others, event) - 1])

    def are_neighbours(self, draw: int, later: int) -> bool:
        return bisect.bisect(self.draws, draw) == bisect.bisect_left(self.draws, later)

    def texels(self, texture: Any, level: int, layer: int, sample: int = 0) -> bytes:
        data = bytes(self.controller.GetTextureData(texture.resourceId, rd.Subresource(level, layer, sample)))
        if not data:
            raise Refusal("a texture that RenderDoc cannot read")
        if formats.has_stencil(texture.format):  # On Vulkan, spare bytes follow the texels.
            size = 8 if formats.depth_bits(texture.format) == 32 else 4
            return data[:size * max(texture.width >> level, 1) * max(texture.height >> level, 1)]
        return data

    def buffer(self, resource: Any, offset: int, size: int) -> bytes:
        """A size of 0 is all the rest."""
        if not self.with_data and not self.vulkan:  # A list's replay has none.
            return bytes(size)
        return bytes(self.controller.GetBufferData(resource, offset, size)) if int(resource) != 0 else b""


class Draw:
    """The state at one draw. RenderDoc's objects hold it only until the replay goes to another event."""

    def __init__(self, replay: Replay, action: Any) -> None:
        replay.go(action.eventId)
        self.replay, self.action, self.vulkan = replay, action, replay.vulkan
        self.chunk = action.events[-1].chunkIndex
        controller = replay.controller
        self.pipe = controller.GetPipelineState()
        self.api = controller.GetVulkanPipelineState() if self.vulkan else controller.GetGLPipelineState()
        self.raster = self.api.rasterizer if self.vulkan else self.api.rasterizer.state
        self.pixel = self.pipe.GetShaderReflection(rd.ShaderStage.Pixel)
        self.vertex = self.pipe.GetShaderReflection(rd.ShaderStage.Vertex)
        self.later = self.pipe.GetShaderReflection(rd.ShaderStage.Geometry) or \
            self.pipe.GetShaderReflection(rd.ShaderStage.Domain)
        self.instances = action.numInstances if action.flags & rd.ActionFlags.Instanced else 1
        self.written: List[int] = []  # The textures that it draws into.
        self.before: List[Any] = []  # Functions to call once the replay stands just before it.
