"""How Mesa is set up for a replay. Other drivers take no notice."""
import contextlib
import os
import sys

# Going to a draw replays all before it. Under this variable llvmpipe, which takes seconds over a frame, draws nothing.
NO_RASTER = "LP_NO_RAST"
# Under this one Mesa's OpenGL keeps its state, but compiles no shader and holds no data. That is enough for a list.
NO_DEVICE = "GALLIUM_NOOP"


def ask_for_narrow_bounds() -> None:
    """llvmpipe is to filter in float, and one quad at a time: see profiles/llvmpipe-quads.toml."""
    os.environ.setdefault("GALLIVM_PERF", "no_aos_sampling,no_quad_lod")
    if sys.platform != "linux" or "LP_NATIVE_VECTOR_WIDTH" in os.environ:
        return
    # Mesa 22.3 leaves the width out of its cache's key, and crashes on code that was compiled for another.
    caches = os.getenv("MESA_SHADER_CACHE_DIR") or os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    os.environ.update(LP_NATIVE_VECTOR_WIDTH="128", MESA_SHADER_CACHE_DIR=os.path.join(caches, "mesa_128_bits"))
    with contextlib.suppress(OSError):  # Mesa then does without.
        os.makedirs(caches, exist_ok=True)


def with_filtering(device: str) -> str:
    """The name that a profile is picked by, as core/llvmpipe.hpp gives it for our own captures."""
    in_float = "llvmpipe" in device and "no_aos_sampling" in os.getenv("GALLIVM_PERF", "")
    return device + ", filtering in float" if in_float else device
