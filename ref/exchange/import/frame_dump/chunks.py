"""What RenderDoc's pipeline state leaves out or gets wrong, read from the calls that the capture recorded."""
import collections
import re
from typing import Any, DefaultDict, Dict, Iterator, List, Optional, Tuple

# A parameter's name in OpenGL, and in the state that a texture or sampler had as the frame began.
PARAMETERS = {0x2800: "magFilter", 0x2801: "minFilter", 0x8A48: "srgbDecode"}


def children(item: Any) -> Iterator[Any]:
    return (item.GetChild(i) for i in range(item.NumChildren()))


def number(item: Any) -> Any:
    return item.AsFloat() if item.type.basetype.name == "Float" else item.AsInt()


class Chunks:
    def __init__(self, structured: Any) -> None:
        self.all = structured.chunks
        self.embedded = False  # OpenGL ES.
        self.about: DefaultDict[int, List[int]] = collections.defaultdict(list)  # Chunks, by the resource they set.
        self.uploads: DefaultDict[int, List[int]] = collections.defaultdict(list)
        self.has_views = False
        for index, chunk in enumerate(self.all):
            name = chunk.name
            if name.endswith("Initialisation Parameters"):
                version = chunk.GetChild(0).FindChild("version")
                self.embedded = bool(version) and "OpenGL ES" in version.AsString()
            elif name == "vkCreateSampler":
                self.about[int(chunk.FindChild("Sampler").AsResourceId())].append(index)
            elif re.search("Initial Contents$|^gl(Tex|Texture|MultiTex|Sampler)Parameter|^gl(Program)?Uniform[1-4M]|"
                           "^gl(Tex|Texture)Buffer", name):
                self.about[int(chunk.GetChild(0).AsResourceId())].append(index)
            elif re.match("gl.*(Image|Mipmap)", name):
                for child in children(chunk):
                    if child.type.basetype.name == "Resource":
                        self.uploads[int(child.AsResourceId())].append(index)
            self.has_views = self.has_views or name.startswith("glTextureView")

    def before(self, resource: Any, end: int) -> Iterator[Any]:
        return (self.all[index] for index in self.about[int(resource)] if index < end)

    def parameters(self, resource: Any, end: int) -> Dict[str, int]:
        """Of a sampler or of OpenGL's texture, as the chunk `end` finds them. Vulkan's are in OpenGL's numbers."""
        found = {"magFilter": 0x2601, "minFilter": 0x2702}
        for chunk in self.before(resource, end):
            state = chunk.FindChild("TextureState") or chunk.FindChild("SamplerState")
            if chunk.name == "vkCreateSampler":
                large, small, mip = (chunk.FindChild("CreateInfo").FindChild(name).AsInt()
                                     for name in ("magFilter", "minFilter", "mipmapMode"))
                found = {"magFilter": 0x2600 + large, "minFilter": 0x2700 + small + 2 * mip}
            elif state:
                found.update({name: state.FindChild(name).AsInt()
                              for name in PARAMETERS.values() if state.FindChild(name)})
            elif chunk.FindChild("pname") and chunk.FindChild("pname").AsInt() in PARAMETERS:
                value = chunk.FindChild("param") or chunk.FindChild("params").GetChild(0)
                found[PARAMETERS[chunk.FindChild("pname").AsInt()]] = int(number(value))
        return found

    def uniforms(self, program: Any, end: int, wanted: str) -> Dict[str, List[Any]]:
        """The loose uniforms of OpenGL's program whose names hold `wanted`. A matrix goes column by column."""
        elements: Dict[str, List[List[Any]]] = {}
        places: Dict[int, Tuple[str, int]] = {}
        for chunk in self.before(program, end):
            initial = chunk.FindChild("ProgramUniforms")
            for uniform in children(initial.FindChild("ValueUniforms")) if initial else []:
                name = uniform.FindChild("Basename").AsString()
                for i, value in enumerate(children(uniform.FindChild("Values")) if wanted in name else []):
                    elements.setdefault(name, []).append([number(x) for x in children(value.FindChild("data"))])
                    places[value.FindChild("Location").AsInt()] = name, i
            place = None if initial or not places else places.get(chunk.FindChild("location").AsInt())
            if place is not None:
                array = elements[place[0]]
                for i, given in zip(range(place[1], len(array)), self.given_elements(chunk)):
                    array[i] = given
        return {name: [x for element in array for x in element] for name, array in elements.items()}

    @staticmethod
    def given_elements(call: Any) -> Iterator[List[Any]]:
        values = [number(value) for value in children(call.FindChild("values"))]
        size = len(values) // max(call.FindChild("count").AsInt(), 1)
        shape: Optional[Any] = re.search(r"Matrix(\d)", call.name)
        for first in range(0, len(values), max(size, 1)):
            element = values[first:first + size]
            if shape and call.FindChild("transpose").AsBool():
                columns = int(shape.group(1))
                element = [x for column in range(columns) for x in element[column::columns]]
            yield element
