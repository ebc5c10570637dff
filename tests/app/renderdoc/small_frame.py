"""Draws what engines use, at 24 x 24 pixels, and saves the capture: small_frame.py FRAME.rdc [CHANGE]

RenderDoc must be preloaded. A change is tint, line, srgb, blend or insert; FRAMES names other frames.
"""
import ctypes
import glob
import math
import os
import sys

SIDE = 24
LIBRARY = ctypes.CDLL(None)
LIBRARY.eglGetProcAddress.restype = ctypes.c_void_p
TEXTURE_2D, FRAMEBUFFER, ARRAY_BUFFER, STORAGE_BUFFER, STATIC_DRAW = 0x0DE1, 0x8D40, 0x8892, 0x90D2, 0x88E4
RGBA, RGBA8, SRGB8_ALPHA8, R8, DEPTH24_STENCIL8, UNSIGNED_BYTE = 0x1908, 0x8058, 0x8C43, 0x8229, 0x88F0, 0x1401
BLEND, DEPTH_TEST, STENCIL_TEST, LESS, EQUAL, LEQUAL, ALWAYS = 0x0BE2, 0x0B71, 0x0B90, 0x201, 0x202, 0x203, 0x207
ONE, SRC_ALPHA, ONE_MINUS_SRC_ALPHA, KEEP, REPLACE, LINES, TRIANGLES = 1, 0x302, 0x303, 0x1E00, 0x1E01, 1, 4
CHANGE = "".join(sys.argv[2:])

# Clip x, y and z: a slope over the whole target, a nearer one that hides part of it, and a small triangle.
SLOPES, SMALL = (0, 6), (6, 3)
CORNERS = [-1, -1, 0.1, 3, -1, 0.9, -1, 3, 0.5, -0.9, -0.8, -0.3, 0.7, -0.9, 0.05, -0.2, 0.6, -0.1,
           0.1, 0.1, -0.6, 0.93, 0.2, -0.7, 0.4, 0.91, -0.5]
VERTEX = "layout(location = 0) in vec3 at; out vec2 uv; uniform float halfWay = 0.5;\n" \
    "void main() { uv = at.xy / 2 + halfWay; gl_Position = vec4(at, 1); }"


class Calls:
    def __init__(self, prefix, result):
        self.prefix, self.result = prefix, result

    def __getattr__(self, name):
        function = ctypes.CFUNCTYPE(self.result)(LIBRARY.eglGetProcAddress((self.prefix + name).encode()))
        return lambda *given: function(*(ctypes.c_float(x) if isinstance(x, float) else x for x in given))


gl, egl = Calls("gl", ctypes.c_int), Calls("egl", ctypes.c_void_p)


def ints(*values):
    return (ctypes.c_int * len(values))(*values)


def generate(kind):
    name = ints(0)
    getattr(gl, "Gen" + kind)(1, name)
    return name[0]


def buffer(target, values):
    name = generate("Buffers")
    gl.BindBuffer(target, name)
    gl.BufferData(target, ctypes.c_long(4 * len(values)), (ctypes.c_float * len(values))(*values), STATIC_DRAW)
    return name


def open_context(embedded):
    display, config, none = ctypes.c_void_p(egl.GetDisplay(None)), ctypes.c_void_p(), 0x3038
    egl.Initialize(display, None, None)
    egl.BindAPI(0x30A0 if embedded else 0x30A2)
    egl.ChooseConfig(display, ints(0x3033, 1, 0x3040, 0x40 if embedded else 8, none), ctypes.byref(config), 1, ints(0))
    surface = ctypes.c_void_p(egl.CreatePbufferSurface(display, config, ints(0x3057, 4, 0x3056, 4, none)))
    version = ints(0x3098, 3, none) if embedded else ints(0x3098, 4, 0x30FB, 3, none)
    egl.MakeCurrent(display, surface, surface, ctypes.c_void_p(egl.CreateContext(display, config, None, version)))
    gl.BindVertexArray(generate("VertexArrays"))
    buffer(ARRAY_BUFFER, CORNERS)
    gl.EnableVertexAttribArray(0)
    gl.VertexAttribPointer(0, 3, 0x1406, 0, 0, None)
    gl.Viewport(0, 0, SIDE, SIDE)


def texture(form, side=SIDE, samples=0):
    name, kind = generate("Textures"), 0x9100 if samples else TEXTURE_2D
    gl.BindTexture(kind, name)
    if samples:
        gl.TexStorage2DMultisample(kind, samples, form, side, side, 1)
    else:
        gl.TexStorage2D(kind, 1, form, side, side)
        gl.TexParameteri(kind, 0x2801, 0x2601)
    return kind, name


def noise(form):
    name = texture(form, 4)[1]
    gl.TexSubImage2D(TEXTURE_2D, 0, 0, 0, 4, 4, RGBA, UNSIGNED_BYTE, bytes(40 + i * i * 29 % 180 for i in range(64)))
    return name


def framebuffer(samples=0):
    name = generate("Framebuffers")
    gl.BindFramebuffer(FRAMEBUFFER, name)
    colour = texture(RGBA8, SIDE, samples)
    gl.FramebufferTexture2D(FRAMEBUFFER, 0x8CE0, *colour, 0)
    gl.FramebufferTexture2D(FRAMEBUFFER, 0x821A, *texture(DEPTH24_STENCIL8, SIDE, samples), 0)
    return name, colour[1]


def program(pixel, vertex=VERTEX, head="#version 430\n"):
    name = gl.CreateProgram()
    for stage, text in ((0x8B31, vertex), (0x8B30, pixel)):
        shader = gl.CreateShader(stage)
        gl.ShaderSource(shader, 1, (ctypes.c_char_p * 1)((head + text).encode()), None)
        gl.CompileShader(shader)
        gl.AttachShader(name, shader)
    gl.LinkProgram(name)
    return name


def shading(body, declarations=""):
    return program("in vec2 uv; out vec4 colour;\n" + declarations + "\nvoid main() {\n" + body + "\n}\n")


def draw(shader, corners, mode=TRIANGLES, **uniforms):
    gl.UseProgram(shader)
    for name, values in uniforms.items():
        getattr(gl, "Uniform{}f".format(len(values)))(gl.GetUniformLocation(shader, name.encode()), *map(float, values))
    gl.DrawArrays(mode, *corners)
    assert gl.GetError() == 0


def clear(target):
    gl.BindFramebuffer(FRAMEBUFFER, target)
    gl.ClearColor(0.1, 0.2, 0.3, 0.5)
    gl.ClearDepthf(0.99)
    gl.Clear(0x4500)


def engine_frame():
    (scene, picture), (sampled, _), (screen, _) = framebuffer(), framebuffer(4), framebuffer()
    rock, mask = noise(RGBA8 if CHANGE == "srgb" else SRGB8_ALPHA8), noise(R8)
    for axis in (0x2802, 0x2803):
        gl.TexParameteri(TEXTURE_2D, axis, 0x812D)
    gl.TexParameterfv(TEXTURE_2D, 0x1004, (ctypes.c_float * 4)(0.2, 0.9, 0.9, 0.1))
    gl.BindBufferBase(STORAGE_BUFFER, 0, buffer(STORAGE_BUFFER, [0.2, 0.1, 0, 1, 0, 0.1, 0.3, 1]))
    nothing = program("void main() {}")
    ground = shading("float weight = uv.x" + " * uv.x" * (CHANGE == "line") + ";\n"
                     "colour = mix(texture(rock, uv), vec4(tint, 1), weight) + suns[0].glow + idle * floor(uv.x / 9);",
                     "struct Sun { vec4 glow; }; uniform Sun suns[1]; uniform sampler2D rock; uniform vec3 tint;"
                     "uniform float idle;")
    lights = shading("colour = lights[uv.x < 0.5 ? 0 : 1];", "layout(std430) readonly buffer L { vec4 lights[]; };")
    decal = shading("colour = texture(mask, 4 * uv - 2.5) * vec4(1, 1, 1, 0.6);", "uniform sampler2D mask;")
    copy = shading("colour = vec4(texture(picture, vec2(uv.x, 1 - uv.y)).rgb, 3);", "uniform sampler2D picture;")
    yield

    gl.Enable(DEPTH_TEST)
    clear(sampled)
    gl.DepthFunc(LESS)
    draw(lights, SLOPES)
    clear(scene)
    gl.ColorMask(0, 0, 0, 0)
    draw(nothing, SLOPES)
    gl.DepthMask(0)
    gl.Enable(STENCIL_TEST)
    gl.StencilFunc(ALWAYS, 5, 255)
    gl.StencilOp(KEEP, KEEP, REPLACE)
    draw(nothing, SMALL)
    gl.Disable(STENCIL_TEST)
    gl.ColorMask(1, 1, 1, 1)
    gl.DepthFunc(EQUAL)
    gl.BindTexture(TEXTURE_2D, rock)
    draw(ground, SLOPES, tint=(0.2, 0.7 if CHANGE == "tint" else 0.5, 0.1), idle=[len(CHANGE)],
         **{"suns[0].glow": (0.1, 0.05, 0, 0)})
    gl.Enable(BLEND)
    gl.BlendFunc(ONE, ONE)
    gl.DepthFunc(LEQUAL)
    if CHANGE == "insert":
        draw(lights, SMALL)
    gl.Enable(STENCIL_TEST)
    gl.StencilFunc(EQUAL, 0, 255)
    draw(lights, SLOPES)
    gl.Disable(STENCIL_TEST)
    gl.BlendFunc(SRC_ALPHA, ONE if CHANGE == "blend" else ONE_MINUS_SRC_ALPHA)
    gl.BindTexture(TEXTURE_2D, mask)
    draw(decal, SMALL)
    gl.Disable(BLEND)
    gl.Disable(DEPTH_TEST)
    clear(screen)
    gl.BindTexture(TEXTURE_2D, picture)
    draw(copy, (0, 3))
    draw(lights, (6, 2), LINES)


def embedded_frame():
    target = framebuffer()[0]
    shader = program("#ifdef GL_ES\nprecision highp float;\n#define GREEN 0.8\n#else\n#define GREEN 0.1\n#endif\n"
                     "void main() { gl_FragColor = vec4(0.5, GREEN, 0.0, 1.0); }",
                     "attribute vec3 at; void main() { gl_Position = vec4(at, 1.0); }", "")
    yield
    clear(target)
    if CHANGE == "es_depth":
        gl.Enable(DEPTH_TEST)
    draw(shader, SMALL)


def many_draws():
    target = framebuffer()[0]
    shader = shading("colour = vec4(uv, 1, 1) * share;", "uniform float share;")
    yield
    clear(target)
    gl.Enable(BLEND)
    gl.BlendFunc(ONE, ONE)
    gl.Enable(0x0C11)
    for i in range(64):
        gl.Scissor(i % 8 * 3, i // 8 * 3, 3, 3)
        draw(shader, (0, 3), share=[0.3 + 0.2 * math.sin(i)])


def bound_before():
    clear(framebuffer()[0])
    shader = shading("colour = vec4(uv, 1, 1) * 0.25;", "")
    gl.Enable(BLEND)
    gl.BlendFunc(ONE, ONE)
    yield
    draw(shader, (0, 3))
    draw(shader, (0, 3))


def cropped():
    """The screen shows the top right quarter of another target, twice as large, in its own top three quarters."""
    (scene, picture), (screen, _) = framebuffer(), framebuffer()
    flat = shading("colour = vec4(uv, share, 1);", "uniform float share;")
    copy = shading("colour = texture(picture, 0.5 + uv / 2);", "uniform sampler2D picture;")
    yield
    clear(scene)
    draw(flat, (0, 3), share=[0.2])
    draw(flat, SMALL, share=[0.9])
    clear(screen)
    gl.BindTexture(TEXTURE_2D, picture)
    gl.Enable(0x0C11)
    gl.Scissor(0, SIDE // 4, SIDE, SIDE)
    draw(copy, (0, 3))


def anisotropy():
    """The level changes along each row, and the gradients that are named are not the quad's."""
    target = framebuffer()[0]
    gl.BindTexture(TEXTURE_2D, generate("Textures"))
    gl.TexStorage2D(TEXTURE_2D, 4, RGBA8, 64, 64)
    for level in range(4):
        side = 64 >> level
        gl.TexSubImage2D(TEXTURE_2D, level, 0, 0, side, side, RGBA, UNSIGNED_BYTE, bytes(
            int(128 + 100 * math.sin(6.3 * (i // 4 % side + i % 4 * (i // 4 // side)) / side + level))
            for i in range(4 * side * side)))
    gl.TexParameteri(TEXTURE_2D, 0x2801, 0x2703)
    gl.TexParameterf(TEXTURE_2D, 0x84FE, 8.0)
    shaders = [shading("vec2 at = uv * (0.3 + uv.x); colour = " + read + ";", "uniform sampler2D map;") for read in (
        "texture(map, at, 0.5)", "textureGrad(map, at, vec2(0.01), vec2(0.2))", "textureLod(map, at, 0.2 + 2 * uv.x)")]
    yield
    clear(target)
    for shader in shaders:
        draw(shader, (0, 3))


def shadow():
    """Beyond the far plane of a 32-bit fixed-point map, the reference is clamped to 1, and so the pixel is lit."""
    clear(framebuffer()[0])
    texture(0x81A7, 1)
    gl.TexSubImage2D(TEXTURE_2D, 0, 0, 0, 1, 1, 0x1902, 0x1405, bytes([255] * 4))
    gl.TexParameteri(TEXTURE_2D, 0x884C, 0x884E)
    shader = shading("colour = vec4(texture(map, vec3(uv, 1.5)));", "uniform sampler2DShadow map;")
    yield
    draw(shader, (0, 3))


FRAMES = {"es": embedded_frame, "es_depth": embedded_frame, "many": many_draws, "bound": bound_before,
          "cropped": cropped, "anisotropy": anisotropy, "shadow": shadow}


def main():
    open_context(CHANGE in ("es", "es_depth"))
    steps = FRAMES.get(CHANGE, engine_frame)()
    next(steps)
    api = ctypes.POINTER(ctypes.c_void_p)()
    LIBRARY.RENDERDOC_GetAPI(10102, ctypes.byref(api))
    set_path, start, end = (ctypes.CFUNCTYPE(ctypes.c_int)(api[slot]) for slot in (11, 19, 21))  # renderdoc_app.h
    set_path(os.path.abspath("unfinished").encode())
    start(None, None)
    next(steps, None)
    end(None, None)
    os.replace(glob.glob("unfinished*.rdc")[0], sys.argv[1])


main()
