"""A draw's targets and fixed stages, in the keys of a scene."""
import re
from typing import Any, Dict, Iterator, List

import renderdoc as rd

from . import formats
from .folder import Refusal, Table
from .readback import SHOWN_BITS, true_texels
from .replay import Draw, adapter
from .targets import Target

# Where RenderDoc's name is not Vulkan's.
WORDS = {"AlwaysTrue": "always", "NoCull": "none", "ReversedSubtract": "reverse_subtract", "Minimum": "min",
         "Maximum": "max", "IncSat": "increment_clamp", "DecSat": "decrement_clamp", "IncWrap": "increment_wrap",
         "DecWrap": "decrement_wrap", "SrcAlphaSat": "src_alpha_saturate"}
SYLLABLES = {"Inv": "one_minus", "Col": "color", "Factor": "constant", "RGB": "color"}


def word(value: Any) -> str:
    return WORDS.get(value.name) or \
        "_".join(SYLLABLES.get(part, part.lower()) for part in re.findall("RGB|[A-Z][a-z0-9]*", value.name))


class State:
    def __init__(self, draw: Draw) -> None:
        self.draw, self.api, self.vulkan, self.raster = draw, draw.api, draw.vulkan, draw.raster
        self.blends = list(draw.pipe.GetColorBlends())
        self.targets: Dict[str, Target] = {}  # By the number of an output, or "depth" or "stencil".
        self.keys: Table = {}  # Of [[draw]].
        self.outputs: Dict[str, Table] = {}
        self.depth: Table = {}  # Keys of [target].

    def read(self) -> None:
        self.read_outputs()
        self.read_depth()
        self.read_stencil()
        if self.targets:
            self.read_window()
        self.draw.written = [int(target.texture.resourceId) for target in self.targets.values()]

    def read_outputs(self) -> None:
        draw = self.draw
        for i, (view, blend) in enumerate(zip(adapter.colour_targets(draw.pipe, self.api, self.vulkan), self.blends)):
            texture = draw.replay.textures.get(int(view.resource))
            if texture is None or draw.pixel is None:
                continue
            form = rd.ResourceFormat(view.format if self.vulkan else texture.format)
            channels = "RGBA"[:form.compCount]
            mask = "".join(letter.lower() for k, letter in enumerate(channels) if blend.writeMask >> k & 1)
            if not mask:
                continue
            srgb = form.SRGBCorrected() and (self.vulkan or self.api.framebuffer.framebufferSRGB)
            dxgi = formats.dxgi_format(form, srgb)
            if dxgi not in formats.STORAGE or (srgb and formats.STORAGE[dxgi] != "srgb8"):
                raise Refusal("the target format " + form.Name())
            self.targets[str(i)] = Target(draw.replay, texture, form, dxgi, view.firstMip, view.firstSlice)
            output = self.outputs[str(i)] = {"storage": formats.STORAGE[dxgi], "channels": channels, "write_mask": mask}
            if blend.enabled:
                output["blend"] = {name: [word(rule.source), word(rule.destination), word(rule.operation)]
                                   for name, rule in (("color", blend.colorBlend), ("alpha", blend.alphaBlend))}
                if output["storage"] == "unorm10" and not re.search("dst_alpha|saturate", str(output["blend"])):
                    # A blend may round two bits of alpha either way, which would leave every pixel undecided.
                    output.update(channels="RGB", write_mask=mask.replace("a", "") or "none")
                if "constant" in str(output["blend"]):
                    shared = self.api.colorBlend if self.vulkan else self.api.framebuffer.blendState
                    self.keys["blend_constant"] = list(shared.blendFactor)

    def depth_buffer(self, stencil: bool) -> Any:
        view = adapter.depth_target(self.draw.pipe, self.api, self.vulkan)
        if stencil and not self.vulkan and adapter.stencil_target(self.api) != view.resource:
            if int(adapter.stencil_target(self.api)) == 0:
                return None
            raise Refusal("a stencil buffer apart from the depth buffer")
        texture = self.draw.replay.textures.get(int(view.resource))
        if texture is None or (stencil and not formats.has_stencil(texture.format)):
            return None
        replay, readable = self.draw.replay, ("readable", int(texture.resourceId), stencil)
        if replay.chunks.embedded and replay.with_data and readable not in replay.saved:
            # Draws that are refused join no run.
            true_texels(replay, texture, view.firstMip, view.firstSlice,
                        use="stencil buffer" if stencil else "depth buffer")
            replay.saved[readable] = True
        return Target(self.draw.replay, texture, texture.format, formats.dxgi_format(texture.format), view.firstMip,
                      view.firstSlice, stencil)

    def read_depth(self) -> None:
        api, raster, view = self.api, self.raster, self.draw.pipe.GetViewport(0)
        state = api.depthStencil if self.vulkan else api.depthState
        tested = state.depthTestEnable if self.vulkan else state.depthEnable
        writes = state.depthWriteEnable if self.vulkan else state.depthWrites
        from_minus_one = api.viewportScissor.depthNegativeOneToOne if self.vulkan else \
            api.vertexProcessing.clipNegativeOneToOne
        ends = [view.minDepth, view.maxDepth]
        if ends[0] == ends[1]:  # As for a sky. A scene needs two, and no depth buffer has a finer step near 1.
            ends[0] += 2.0 ** -24 * (-1 if ends[0] > 0.5 else 1)
        self.depth = {"clip_from_zero": not from_minus_one, "depth_range": ends}
        self.keys.update(depth_test="always", depth_write=False)
        if raster.depthClampEnable or not raster.depthClipEnable if self.vulkan else raster.depthClamp:
            self.keys["depth_clamp"] = True
        target = self.depth_buffer(False) if tested and (writes or word(state.depthFunction) != "always") else None
        if target is None:
            return
        self.targets["depth"] = target
        coarse = int(target.texture.resourceId) in self.draw.replay.coarse_depths
        self.depth["depth_bits"] = SHOWN_BITS if coarse else formats.depth_bits(target.format)
        self.keys.update(depth_test=word(state.depthFunction), depth_write=bool(writes))
        if (not self.vulkan or raster.depthBiasEnable) and (raster.depthBias or raster.slopeScaledDepthBias):
            self.keys["depth_bias"] = {"constant": raster.depthBias, "slope": raster.slopeScaledDepthBias,
                                       "clamp": raster.depthBiasClamp if self.vulkan else raster.offsetClamp}

    def read_stencil(self) -> None:
        enabled = self.api.depthStencil.stencilTestEnable if self.vulkan else self.api.stencilState.stencilEnable
        faces: List[Table] = [
            {"test": word(face.function), "reference": face.reference & 255, "read_mask": face.compareMask & 255,
             "write_mask": face.writeMask & 255, "fail": word(face.failOperation),
             "depth_fail": word(face.depthFailOperation), "pass": word(face.passOperation)}
            for face in self.draw.pipe.GetStencilFaces()]
        matters = any([face[key] for key in ("test", "depth_fail", "pass")] != ["always", "keep", "keep"]
                      for face in faces)
        target = self.depth_buffer(True) if enabled and matters else None
        if target is not None:
            self.targets["stencil"] = target
            self.keys.update(stencil=faces[0], stencil_back=faces[1])

    def read_window(self) -> None:
        view, cut = self.draw.pipe.GetViewport(0), self.draw.pipe.GetScissor(0)
        viewport, scissor = [view.x, view.y, view.width, view.height], [cut.x, cut.y, cut.width, cut.height]
        anticlockwise = self.raster.frontCCW
        if not self.vulkan:
            rows = next(iter(self.targets.values())).size[1]
            viewport[1], viewport[3] = rows - view.y, -view.height
            scissor[1] = rows - cut.y - cut.height
            if not self.api.vertexProcessing.clipOriginLowerLeft:
                viewport[1], viewport[3] = rows - view.y - view.height, view.height
                anticlockwise = not anticlockwise
        self.keys.update(viewport=viewport, cull=word(self.raster.cullMode), front="ccw" if anticlockwise else "cw")
        if self.vulkan or cut.enabled:
            self.keys["scissor"] = [min(value, 1 << 20) for value in scissor]

    def refusals(self) -> Iterator[str]:
        draw, vulkan, api, raster = self.draw, self.vulkan, self.api, self.raster
        last = draw.later or draw.vertex
        placed = {output.systemValue.name for output in last.outputSignature} if last else set()
        written = {output.systemValue.name for output in draw.pixel.outputSignature} if draw.pixel else set()
        sampled = any(target.samples > 1 for target in self.targets.values())
        unsupported = {
            "it has no vertex shader": last is None,
            "it writes no colour, depth or stencil":
                not (self.outputs or self.keys["depth_write"] or "stencil" in self.targets),
            "it rasterizes nothing": raster.cullMode == rd.CullMode.FrontAndBack
            or (raster.rasterizerDiscardEnable if vulkan else api.vertexProcessing.discard),
            "a logic operation": any(self.blends[int(i)].logicOperationEnabled for i in self.outputs),
            "wireframe": raster.fillMode != rd.FillMode.Solid,
            "a depth bounds test": api.depthStencil.depthBoundsEnable if vulkan else api.depthState.depthBounds,
            "clip distances": "CullDistance" in placed
            or ("ClipDistance" in placed if vulkan else any(api.vertexProcessing.clipPlanes)),
            "several layers, views or viewports": placed & {"RTIndex", "ViewportIndex"}
            or draw.pipe.MultiviewBroadcastCount() > 1,
            "a shader that writes depth, stencil or coverage": written - {"ColorOutput", "Undefined"},
            "targets of different sizes": len({target.size for target in self.targets.values()}) > 1,
            "a target that is a slice of a volume": any(t.texture.depth > 1 for t in self.targets.values()),
            "alpha to coverage":
                api.colorBlend.alphaToCoverageEnable if vulkan else sampled and raster.alphaToCoverage,
            "shading of each sample, or a mask of samples": sampled and (
                api.multisample.sampleShadingEnable or not api.multisample.sampleMask & 1 if vulkan else
                raster.sampleShading or raster.sampleMask or raster.sampleCoverage),
        }
        if vulkan:
            unsupported.update({
                "conservative rasterization": raster.conservativeRasterization != rd.ConservativeRaster.Disabled,
                "a variable shading rate": tuple(raster.pipelineShadingRate) != (1, 1)
                or "PackedFragRate" in placed or api.currentPass.renderpass.shadingRateAttachment >= 0,
                "discard rectangles": len(api.viewportScissor.discardRectangles) > 0,
                "conditional rendering": int(api.conditionalRendering.bufferId) != 0})
        return (name for name, holds in unsupported.items() if holds)
