"""The functions of descriptors.py for RenderDoc before 1.33, such as Debian 12's, in the later one's names."""
from types import SimpleNamespace
from typing import Any, Iterator, List

import renderdoc as rd

from .descriptors import Bound


def described(resource: Any, source: Any, **more: Any) -> Any:
    kept = {name: getattr(source, name, default) for name, default in (
        ("firstMip", 0), ("numMips", 1), ("firstSlice", 0), ("numSlices", 1), ("swizzle", rd.TextureSwizzle4()),
        ("byteOffset", 0), ("byteSize", 0))}
    return SimpleNamespace(**dict(kept, resource=resource, minLODClamp=0, **more))


def sampling(source: Any, **more: Any) -> Any:
    kept = {name: getattr(source, name) for name in ("filter", "compareFunction", "maxAnisotropy", "minLOD", "maxLOD")}
    border = source.borderColorValue if hasattr(source, "borderColorValue") else \
        SimpleNamespace(floatValue=source.borderColor)
    return SimpleNamespace(**dict(kept, borderColorValue=border, **more))


def opengl_bound(api: Any, kind: str, declared: Any, number: int, unit: int) -> Bound:
    if kind == "readOnlyResources":
        view, state = api.textures[unit], api.samplers[unit]
        form = rd.ResourceFormat()
        form.compType = rd.CompType.UInt if view.depthReadChannel == 1 else rd.CompType.Depth
        sampler = sampling(state, object=state.resourceId, addressU=state.addressS, addressV=state.addressT,
                           addressW=state.addressR, mipBias=state.mipLODBias, seamlessCubemaps=state.seamlessCubeMap,
                           unnormalized=False, ycbcrSampler=0)
        return Bound(kind, declared, number, 0, (0, 0), described(view.resourceId, view, format=form), sampler,
                     bool(view.completeStatus))
    view = (api.images if declared.isTexture else api.shaderStorageBuffers)[unit]
    return Bound(kind, declared, number, 0, (0, 0), described(view.resourceId, view, format=rd.ResourceFormat()), None)


def vulkan_bound(api: Any, kind: str, declared: Any, number: int, place: Any) -> Iterator[Bound]:
    sets = api.graphics.descriptorSets
    if place.bindset >= len(sets) or place.bind >= len(sets[place.bindset].bindings):
        return
    for element, view in zip(range(place.arraySize), sets[place.bindset].bindings[place.bind].binds):
        sampler = None
        if view.type.name in ("Sampler", "ImageSampler"):
            sampler = sampling(view, object=view.samplerResourceId, seamlessCubemaps=True, **{
                name: getattr(view, name)
                for name in ("addressU", "addressV", "addressW", "mipBias", "unnormalized", "ycbcrSampler")})
        if view.dynamicallyUsed:
            yield Bound(kind, declared, number, element, (place.bindset, place.bind),
                        described(view.resourceResourceId, view, format=view.viewFormat), sampler)


def bound_to(controller: Any, api: Any, vulkan: bool, stage: Any) -> Iterator[Bound]:
    pipe = controller.GetPipelineState()
    reflection, mapping = pipe.GetShaderReflection(stage), pipe.GetBindpointMapping(stage)
    for kind in ("constantBlocks", "samplers", "readOnlyResources", "readWriteResources"):
        for number, declared in enumerate(getattr(reflection, kind)):
            place = getattr(mapping, kind)[declared.bindPoint]
            if kind == "constantBlocks":
                for element in range(place.arraySize if declared.bufferBacked else 1):
                    block = pipe.GetConstantBuffer(stage, number, element)
                    yield Bound(kind, declared, number, element, (place.bindset, place.bind),
                                described(block.resourceId, block, inlineData=bytes(block.inlineData)), None)
            elif vulkan and place.used:
                yield from vulkan_bound(api, kind, declared, number, place)
            elif not vulkan and place.bind >= 0:
                yield opengl_bound(api, kind, declared, number, place.bind)


def has_arrays(pipe: Any, stage: Any) -> bool:
    mapping = pipe.GetBindpointMapping(stage)
    return any(place.arraySize > 1 for place in [*mapping.readOnlyResources, *mapping.samplers])


def attachment(bound: Any, api: Any, vulkan: bool) -> Any:
    views = [view for view in api.currentPass.framebuffer.attachments
             if view.imageResourceId == bound.resourceId] if vulkan else []
    return SimpleNamespace(resource=bound.resourceId, firstMip=max(bound.firstMip, 0),
                           firstSlice=max(bound.firstSlice, 0), format=views[0].viewFormat if views else None)


def colour_targets(pipe: Any, api: Any, vulkan: bool) -> List[Any]:
    return [attachment(bound, api, vulkan) for bound in pipe.GetOutputTargets()]


def depth_target(pipe: Any, api: Any, vulkan: bool) -> Any:
    return attachment(pipe.GetDepthTarget(), api, vulkan)


def stencil_target(api: Any) -> Any:
    return api.framebuffer.drawFBO.stencilAttachment.resourceId


def shape_of(declared: Any) -> str:
    return str(declared.resType.name)


def first_vertex_provokes(api: Any) -> bool:
    return bool(getattr(api.rasterizer, "provokingVertexFirst", True))
