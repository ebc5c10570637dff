"""What is bound to a draw, by the descriptor API of RenderDoc 1.33 and later."""
from typing import Any, Iterator, List, NamedTuple, Tuple

import renderdoc as rd


class Bound(NamedTuple):
    """One element of one of a stage's declarations."""
    kind: str  # The list of the reflection that holds it.
    declared: Any
    number: int  # Its place in that list.
    element: int
    place: Tuple[int, int]  # Vulkan's set and binding.
    descriptor: Any
    sampler: Any  # None where it has none of its own.
    incomplete: bool = False


def with_dynamic_offset(controller: Any, api: Any, used: Any) -> Any:
    """GetAllUsedDescriptors adds it in RenderDoc 1.46 and not in 1.36. GetDescriptors never does."""
    access = used.access
    offsets = [offset.dynamicBufferByteOffset for each in api.graphics.descriptorSets for offset in each.dynamicOffsets
               if (each.descriptorSetResourceId, offset.descriptorByteOffset) ==
               (access.descriptorStore, access.byteOffset)]
    if not offsets:
        return used.descriptor
    descriptor = rd.Descriptor(controller.GetDescriptors(access.descriptorStore, [rd.DescriptorRange(access)])[0])
    descriptor.byteOffset += offsets[0]
    return descriptor


def bound_to(controller: Any, api: Any, vulkan: bool, stage: Any) -> Iterator[Bound]:
    pipe = controller.GetPipelineState()
    reflection = pipe.GetShaderReflection(stage)
    incomplete = [] if vulkan else [t.descriptorByteOffset for t in api.textureCompleteness if t.completeStatus]
    for used in pipe.GetAllUsedDescriptors():
        access = used.access
        if access.stage != stage or access.index == rd.DescriptorAccess.NoShaderBinding:
            continue
        if vulkan and access.staticallyUnused:  # On Mesa's OpenGL, it says so of a storage buffer that is read.
            continue
        kind = {"ConstantBlock": "constantBlocks", "Sampler": "samplers", "ReadOnlyResource": "readOnlyResources",
                "ReadWriteResource": "readWriteResources"}[rd.CategoryForDescriptorType(access.type).name]
        descriptor = with_dynamic_offset(controller, api, used) if vulkan else used.descriptor
        declared = getattr(reflection, kind)[access.index]
        place = declared.fixedBindSetOrSpace, declared.fixedBindNumber
        if kind == "constantBlocks" and not declared.bufferBacked:  # Push constants, whose numbers are left at 0.
            place = -1, -1
        sampler = used.sampler if access.type.name in ("Sampler", "ImageSampler") else None
        yield Bound(kind, declared, access.index, access.arrayElement, place, descriptor, sampler,
                    access.byteOffset in incomplete)


def has_arrays(pipe: Any, stage: Any) -> bool:
    """Of Vulkan's descriptors. RenderDoc gives only the elements that it saw the draw read."""
    reflection = pipe.GetShaderReflection(stage)
    return any(declared.bindArraySize > 1 for declared in [*reflection.readOnlyResources, *reflection.samplers])


def colour_targets(pipe: Any, api: Any, vulkan: bool) -> List[Any]:
    return list(pipe.GetOutputTargets())


def depth_target(pipe: Any, api: Any, vulkan: bool) -> Any:
    return pipe.GetDepthTarget()


def stencil_target(api: Any) -> Any:
    """OpenGL's."""
    return api.framebuffer.drawFBO.stencilAttachment.resource


def shape_of(declared: Any) -> str:
    return str(declared.textureType.name)


def first_vertex_provokes(api: Any) -> bool:
    """Vulkan's."""
    return bool(api.rasterizer.provokingVertexFirst)
