"""Makes pixel.svg from the program's own output. Run it from the repository's root, with groundtruth on PATH."""
import base64
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

SCENE = "docs/dark-base/slope.toml"
FAULT = ("--fault", "landscape-normal-tangent")
X, Y = 240, 215
ROWS = {"albedo": "albedo.R", "normal": "normal.X", "lit": "lit R"}
LOW_X, HIGH_X = 600, 800
GOOD, BAD, INK = "#0b6bcb", "#c2410c", "#1f2937"


def run(*words: str) -> Any:
    return json.loads(subprocess.run(["groundtruth", *words, "--json"], stdout=subprocess.PIPE).stdout)


def captured_layers(folder: str, *fault: str) -> dict[str, Any]:
    run("capture", SCENE, "--out", folder, *fault)
    story = run("inspect", SCENE, "--pixel", f"{X},{Y}", "--capture", f"{folder}/slope.exr")
    return {layer["layer"]: layer for layer in story["layers"]}


def text(x: float, y: float, words: str, colour: str = INK, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" text-anchor="{anchor}">{words}</text>'


def number(value: float) -> str:
    return f"{value:.4f}".replace("-", "−")


def row(y: int, name: str, good: Any, bad: Any) -> list[str]:
    """The first channel of a layer. Each row has its own scale, on which the bounds are equally wide."""
    low, high, exact = good["low"][0], good["high"][0], good["expected"][0]

    def place(value: float) -> float:
        return float(LOW_X + (HIGH_X - LOW_X) * (value - low) / (high - low))

    parts = [
        text(430, y - 30, f'<tspan font-weight="bold">{name}</tspan>', anchor="start"),
        f'<path d="M430 {y}H970" stroke="#9ca3af"/>',
        f'<rect x="{LOW_X}" y="{y - 14}" width="{HIGH_X - LOW_X}" height="28" fill="#d1fae5" stroke="#059669"/>',
        text(LOW_X - 6, y - 5, number(low), anchor="end"),
        text(HIGH_X + 6, y - 5, number(high), anchor="start"),
        f'<path d="M{place(exact):.0f} {y - 22}v36" stroke="{INK}" stroke-width="2"/>',
        text(place(exact), y - 28, f"reference {number(exact)}"),
        f'<circle cx="{place(good["captured"][0]):.0f}" cy="{y - 6}" r="5" fill="{GOOD}"/>',
        text(place(good["captured"][0]), y + 31, f'correct {number(good["captured"][0])}', GOOD),
    ]
    value = bad["captured"][0]
    x = min(max(place(value), 490), 910)
    parts.append(f'<path d="M{x:.0f} {y}l6 6l-6 6l-6 -6z" fill="{BAD}"/>')
    if low <= value <= high:
        return [*parts, text(x, y + 48, f"faulty {number(value)}", BAD)]
    return [*parts, text(x, y + 31, f"faulty {number(value)}", BAD), text(x, y + 48, "outside, off the scale", BAD)]


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        good, bad = captured_layers(f"{out}/good"), captured_layers(f"{out}/bad", *FAULT)
        run("render", SCENE, "--out", out, "--set", "camera.size=[384,216]", *FAULT)
        picture = base64.b64encode(Path(out, "slope.png").read_bytes()).decode()
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 370" font-family="sans-serif" font-size="15">',
        '<rect width="1000" height="370" fill="white"/>',
        f'<image x="16" y="50" width="384" height="216" href="data:image/png;base64,{picture}"/>',
        f'<circle cx="{16 + 0.8 * X:.0f}" cy="{50 + 0.8 * Y:.0f}" r="7" fill="none" stroke="white" stroke-width="3"/>',
        text(208, 36, f"The faulty frame, and its pixel {X},{Y}"),
        text(208, 298, "Green boxes are the pixel's bounds."),
        text(208, 320, "Its colour is right and its normal is wrong,"),
        text(208, 342, "so it is lit too darkly."),
    ]
    for index, (layer, name) in enumerate(ROWS.items()):
        parts += row(62 + 120 * index, name, good[layer], bad[layer])
    Path(__file__).with_suffix(".svg").write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")


main()
