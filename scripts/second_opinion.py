#!/usr/bin/env python3
"""Compares our HLSL front end with vkd3d's compiler on random programs: second_opinion.py GROUNDTRUTH SEED COUNT DIR

Each program is drawn from its source and from vkd3d's bytecode. Each column of its frame shows one statement, which
mixes types and shapes so that conversions decide its value. DIR keeps the programs. It needs vkd3d-compiler 2.1.
"""
import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

STATEMENTS = 12
BASES = ("bool", "int", "uint", "float")
OF_REALS = ("abs", "sign", "floor", "ceil", "round", "trunc", "frac", "saturate", "-", "!")


@dataclass(frozen=True)
class Type:
    base: str
    rows: int = 0  # 0 for a scalar or a vector.
    columns: int = 0  # 0 for a scalar.

    def __str__(self) -> str:
        return self.base + (f"{self.rows}x" if self.rows else "") + (str(self.columns) if self.columns else "")

    def count(self) -> int:
        return max(self.rows, 1) * max(self.columns, 1)

    def of(self, base: str) -> "Type":
        return Type(base, self.rows, self.columns)


PRELUDE = """float4 f, g; int4 n; uint4 u; bool4 b; float3x4 m;
struct Pair { int2 whole; float2 real; };
float pick(float3 v) { return 1 + v.z; }
float pick(int i) { return 2 + i; }
float pick(uint2 v, float more = 0.5) { return more + v.y; }
void swap(inout float2 a, out float old, float2 by) { old = (int)a.y; a = by; }
"""
UNIFORMS = """f = [0.25, -1.5, 2.75, 0], g = [-0.75, 3, 1.25, -2.5], n = [-3, 0, 2, 5], u = [1, 7, 0, 4],
b = [true, false, false, true], m = [[1, -2, 0.5, 3], [0, 1.5, -1, 2], [2.25, -0.5, 4, -3]]""".replace("\n", " ")


class Writer:
    """Values stay small multiples of a power of two, so that no rounding decides a comparison."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def any_type(self) -> Type:
        rows = self.random.choice((0, 0, 0, 2, 3))
        return Type(self.random.choice(BASES), rows, self.random.randint(2 if rows else 0, 4))

    def wider(self, type: Type) -> Type:
        """One that is cut to `type`, or a scalar."""
        base = self.random.choice(BASES)
        if type.columns == 0 or self.random.random() < 0.25:
            return Type(base)
        return Type(base, type.rows and self.random.randint(type.rows, 4), self.random.randint(type.columns, 4))

    def leaf(self, type: Type) -> str:
        name = {"bool": "b", "int": "n", "uint": "u", "float": self.random.choice("fg")}[type.base]
        if type.rows:
            return f"(({type})m)" if type.base == "float" and type.rows < 4 else self.constructed(type, 0)
        if type.columns == 0 and self.random.random() < 0.3:
            return {"bool": "true", "int": "(-2)", "uint": "3u", "float": "1.5"}[type.base]
        if type.base == "float" and type.columns != 1 and self.random.random() < 0.3:
            cells = [f"_m{self.random.randrange(3)}{self.random.randrange(4)}" for _ in range(type.count())]
            return "m." + "".join(cells)
        return f"(({type}){name}.{''.join(self.random.choices('xyzw', k=type.count()))})"

    def parts(self, count: int, depth: int) -> str:
        parts = []
        while count > 0:
            size = self.random.randint(1, min(count, 4))
            parts.append(self.value(Type(self.random.choice(BASES), 0, size if size > 1 else 0), depth))
            count -= size
        return ", ".join(parts)

    def constructed(self, type: Type, depth: int) -> str:
        return self.small(f"{type}({self.parts(type.count(), depth)})", type)

    @staticmethod
    def small(text: str, type: Type) -> str:
        return f"(({type})(({type})({text}) & 15u))" if type.base == "uint" else f"(({type})({text}))"

    def value(self, type: Type, depth: int) -> str:
        if depth == 0:
            return self.leaf(type)
        own, other = type.of(self.random.choice(BASES)), self.wider(type)
        a, b = self.value(own, depth - 1), self.value(other, depth - 1)
        real, whole = (self.value(type.of(base), depth - 1) for base in ("float", "int"))
        if self.random.random() < 0.5:
            a, b = b, a
        # A negative number that becomes a uint is huge.
        unsigned = "uint" in (own.base, other.base) and "float" not in (own.base, other.base)
        tamed = " & 7" if unsigned else ""
        signs = "+*" if {"bool", "uint"} & {own.base, other.base} else "+-*"  # vkd3d negates before it converts.
        forms = [
            f"({a} {self.random.choice(signs)} {b}){tamed}",
            f"{a} {self.random.choice(('<', '<=', '>', '>=', '==', '!=', '&&', '||'))} {b}",
            f"({self.value(type.of('bool'), depth - 1)} ? {a} : {b}){tamed}",
            f"{self.random.choice(('min', 'max'))}({real}, {self.value(other, depth - 1)})",
            f"{self.random.choice(OF_REALS)}({real})",
            f"{self.random.choice(('abs', 'sign', '-', '~', '!'))}({whole})",
            f"{whole} {self.random.choice(('/', '%', '&', '|', '^'))} (n.{self.random.choice('xzw')})",
            f"{whole} {self.random.choice(('<<', '>>'))} (n.z + 32)",
            f"{self.random.choice(('step', 'ldexp') + (() if type.rows else ('fmod',)))}({real}, n.z)",
            f"{self.random.choice(('clamp', 'lerp', 'mad'))}({real}, {self.leaf(other.of('float'))}, g.z)",
            self.constructed(type, depth - 1),
        ]
        if type.rows:
            forms.append(f"transpose({self.value(Type(own.base, type.columns, type.rows), depth - 1)})")
        else:
            matrix = self.value(Type("float", self.random.randint(2, 3), 4), depth - 1)
            vector = self.value(Type(own.base, 0, self.random.randint(1, 4)), depth - 1)
            forms += [f"mul({vector}, {matrix})", f"{matrix}[u.x]", f"dot({vector}, {self.leaf(Type('float', 0, 4))})",
                      f"{self.random.choice(('any', 'all'))}({matrix} > 0)", f"pick({self.leaf(Type('float', 0, 3))})",
                      f"pick({self.leaf(Type(self.random.choice(('int', 'float'))))})", "pick(u.zw)"]
        return self.small(self.random.choice(forms), type)

    def statement(self) -> str:
        type = self.any_type()
        first = f"{type} v = {self.value(type, 2)};"
        shown = (f"float all[{type.count()}] = {{v}}; "
                 f"[unroll] for (int i = 0; i < {type.count()}; ++i) r[i % 4] += all[i] * (1 + i / 4);")
        change = self.value(self.wider(type).of("float"), 1)
        return self.random.choice((
            f"{first} {shown}",
            f"{first} v {self.random.choice('+-*')}= {change}; {shown}",
            # vkd3d 2.1 leaves a component unconverted where one vector fills members of two types.
            f"Pair p = {{{self.parts(2, 1)}, {self.parts(2, 1)}}}; "
            "r = (float4)p; swap(r.wy, p.real[1], p.whole); r.x += p.real[1];",
            f"r = f; r.{''.join(self.random.sample('xyzw', 3))} = {self.value(Type(type.base, 0, 3), 2)}; r[1]--;",
            f"for (int k = 0; k < 4; k++) {{ if ({self.value(Type(type.base), 1)} == k) break; r += f[k]; }} r.x += k;",
        ))

    def program(self) -> str:
        lines = "".join(f"    if (column == {i}) {{ {self.statement()} }}\n" for i in range(STATEMENTS))
        return (f"{PRELUDE}float4 main(float4 at : SV_Position) : SV_Target {{\n"
                f"    int column = at.x;\n    float4 r = 0;\n{lines}    return r;\n}}\n")


def run(*words: object) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([str(word) for word in words], capture_output=True, text=True, check=False)


def compare(groundtruth: str, source: Path) -> str:
    """Empty if the two agree."""
    bytecode = source.with_suffix(".cso")
    compiler = os.environ.get("GROUNDTRUTH_VKD3D", "vkd3d-compiler")
    made = run(compiler, "-x", "hlsl", "-p", "ps_5_0", "-b", "dxbc-tpf", "-o", bytecode, source)
    if made.returncode != 0:
        return "vkd3d refuses it: " + next((line for line in made.stderr.splitlines() if ": E" in line), made.stderr)
    scenes = [file.with_name(file.name.replace(".", "-") + ".toml") for file in (source, bytecode)]
    for scene, file in zip(scenes, (source, bytecode)):
        scene.write_text(f"format = 1\ncamera = {{ size = [{STATEMENTS}, 1], top_down = true }}\n"
                         "terrain.heightmap = 0\n"
                         f"terrain.extent = [{STATEMENTS}, 1]\n[terrain.shader]\nfile = '{file.name}'\n"
                         f"uniforms = {{ {UNIFORMS} }}\n")
    drawn = run(groundtruth, "render", *scenes, "--out", source.parent)
    if drawn.returncode != 0:
        return "DIFFERS: " + drawn.stderr.strip()
    judged = run(groundtruth, "diff", *(scene.with_suffix(".exr") for scene in scenes), "--json")
    lit = next(layer for layer in json.loads(judged.stdout)["pairs"][0]["layers"] if layer["name"] == "lit")
    return "" if judged.returncode == 0 else f"DIFFERS in column {lit['worst_pixel'][0]}, by {lit['max_error']}"


def main() -> int:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    groundtruth, first, count, folder = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4])
    folder.mkdir(parents=True, exist_ok=True)
    results = []
    for seed in range(first, first + count):
        source = folder / f"{seed}.hlsl"
        source.write_text(Writer(seed).program())
        results.append(compare(groundtruth, source))
        if results[-1]:
            print(f"{source}: {results[-1]}", flush=True)
    agree, differ = results.count(""), sum(result.startswith("DIFFERS") for result in results)
    print(f"{agree} agree, {differ} differ, and vkd3d refuses {count - agree - differ}")
    return 0 if agree > 0 and differ == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
