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


def bound_to(pipe: Any, api: Any, vulkan: bool, stage: Any) -> Iterator[Bound]:
    reflection = pipe.GetShaderReflection(stage)
    incomplete = [] if vulkan else [t.descriptorByteOffset for t in api.textureCompleteness if t.completeStatus]
    for used in pipe.GetAllUsedDescriptors():
        access, descriptor = used.access, used.descriptor
        if access.stage != stage or access.index == rd.DescriptorAccess.NoShaderBinding or access.staticallyUnused:
            continue
        kind = {"ConstantBlock": "constantBlocks", "Sampler": "samplers", "ReadOnlyResource": "readOnlyResources",
                "ReadWriteResource": "readWriteResources"}[rd.CategoryForDescriptorType(access.type).name]
        # GetReadWriteResources leaves out a dynamic offset, so they are added here for all kinds.
        for each in api.graphics.descriptorSets if vulkan else []:
            if each.descriptorSetResourceId == access.descriptorStore:
                descriptor.byteOffset += sum(offset.dynamicBufferByteOffset for offset in each.dynamicOffsets
                                             if offset.descriptorByteOffset == access.byteOffset)
        declared = getattr(reflection, kind)[access.index]
        sampler = used.sampler if access.type.name in ("Sampler", "ImageSampler") else None
        yield Bound(kind, declared, access.index, access.arrayElement,
                    (declared.fixedBindSetOrSpace, declared.fixedBindNumber), descriptor, sampler,
                    access.byteOffset in incomplete)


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
