#!/usr/bin/env python3
"""Check the cal language against Radiance's own programs, which come with pyradiance.

Seeded random programs must give what rcalc gives. Every cal file that Radiance ships, and that rtrace loads, must load
here, and its variables must have rcalc's values.
"""

import argparse
import importlib.util
import math
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

RADIANCE = Path(importlib.util.find_spec("pyradiance").origin).parent
ENVIRONMENT = os.environ | {"RAYPATH": str(RADIANCE / "lib")}
TOLERANCE = 1e-9
# Radiance's renderer refuses a constant division by zero even where it is never reached, and 6.0.2 counts a power's
# overflow or underflow as a fault. The rcalc in pyradiance does neither.
STRICTER = re.compile(rb"division by zero\n|a power that is")

# Those that take any numbers, by how many.
FUNCTIONS = {
    1: "sin cos atan floor ceil abs sgn sq frac not noop clip noneg Acos Asin Sqrt",
    2: "atan2 Atan2 min max and or xor mod tri",
    3: "if min max bound inside linterp fade red green blue grey clip_r clip_g clip_b clipgrey",
    5: "hermite bezier bspline",
}
# The rest, with what keeps their arguments in range.
GUARDED = [
    "sqrt(abs(@))", "log(1+sq(@))", "log10(1+sq(@))", "asin(sin(@)/2)", "acos(cos(@)/2)", "tan(sin(@))", "exp(cos(@))",
    "Exp(-abs(@))", "unif2norm(.5+.49*sin(@))", "select(2+1.4*sin(@),@,@,@)", "select(0,@,@)", "((1+abs(@))^sin(@))",
    "(1.2^cos(@)^2)", "cross(2+1.4*sin(@),sin,sq)", "dot(cos,sq)", "twice(atan,@)", "series(cos,3*sin(@)+3)",
]  # fmt: skip
PREAMBLE = "twice(f,x)=f(f(x)); series(f,n)=if(n-.5,f(n)+series(f,n-1),0);"


def run(*command, text=b""):
    return subprocess.run(list(map(str, command)), input=text, capture_output=True, env=ENVIRONMENT, check=False)


def rcalc(source, expression):
    """None if it complains. `source` is -e or -f, and its value."""
    done = run(RADIANCE / "bin/rcalc", "-n", "-od", "-f", "rayinit.cal", *source, "-e", f"$1={expression}")
    return None if done.returncode or done.stderr else struct.unpack("d", done.stdout)[0]


def agree(got, expected):
    return got is not None and math.isclose(got, expected, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def operand(rng, depth, variables, functions):
    def inner(_=None):
        return expression(rng, depth - 1, variables, functions)

    kind = rng.randrange(6 if depth else 2)
    if kind == 0:
        return rng.choice(["{:.3f}", "{:.2e}", "{:.4E}"]).format(rng.uniform(0.1, 3)).lstrip("0")
    if kind == 1:
        return rng.choice(variables)
    if kind == 2:
        return f"({inner()})"
    if kind == 3:
        return re.sub("@", inner, rng.choice(GUARDED))
    name, count = rng.choice(functions)
    return f"{name}({','.join(inner() for _ in range(count))})"


def expression(rng, depth, variables, functions):
    """With no parentheses of its own, so that precedence decides."""
    text = ""
    for i in range(rng.randint(1, 3)):
        text += (rng.choice("+-*/") if i else "") + rng.choice(["", "", "-", "+", " { a {nested} comment } "])
        text += operand(rng, depth, variables, functions) + rng.choice(["", "", "", "^2", "^3"])
    return text


def random_program(rng):
    variables = ["PI", "DEGREE"]
    functions = [(name, count) for count, names in FUNCTIONS.items() for name in names.split()]
    definitions = []
    for i in range(2):
        definitions.append(f"v{i}{rng.choice('=:')}{expression(rng, 1, variables, functions)};")
        variables += [f"v{i}"] * 2
        definitions.append(f"f{i}(x,v0){rng.choice('=:')}{expression(rng, 1, [*variables, 'x', 'x'], functions)};")
        functions += [(f"f{i}", rng.randint(2, 3))] * 8
    rng.shuffle(definitions)
    return ("-e", PREAMBLE + "".join(definitions)), expression(rng, 2, variables, functions)


def check_random_programs(program, count):
    compared = failed = stricter = 0
    for seed in range(count):
        source, text = random_program(random.Random(seed))
        expected = rcalc(source, text)
        # rcalc must agree with itself when every decimal moves by a few roundings, or there is no one right answer.
        nudged = [re.sub(r"\d?\.\d+([eE].\d+)?", r"(\g<0>*(1+1e-14))", part) for part in (source[1], text)]
        if expected is None or not agree(rcalc(("-e", nudged[0]), nudged[1]), expected):
            continue
        compared += 1
        done = run(program, "cal", *source, "--", text)
        if STRICTER.search(done.stderr):
            compared -= 1
            stricter += 1
        elif done.returncode or b"counts as 0" in done.stderr or not agree(float(done.stdout), expected):
            failed += 1
            print(f"seed {seed}: {done.stdout + done.stderr}, but rcalc gives {expected}: {source[1]} {text}")
    print(f"random programs: {compared - failed} of {compared} agree")
    print(f"  left out: {count - compared - stricter} faulty or unstable in rcalc, {stricter} faulty only here")
    return failed == 0 and compared > 0.7 * count and stricter < 0.05 * count


def scene_using(path):
    return f"void brightfunc p 2 1 {path} 0 0 p plastic m 0 0 5 .5 .5 .5 0 0 m sphere s 0 0 4 0 0 0 1"


def we_load(program, path, folder):
    (folder / "scene.rad").write_text(scene_using(path))
    return run(program, "measure", folder / "scene.rad", text=b"0 0 2 0 0 -1").returncode == 0


def rtrace_loads(path, folder):
    scene = scene_using(path)
    (folder / "scene.oct").write_bytes(run(RADIANCE / "bin/oconv", "-f", "-", text=scene.encode()).stdout)
    return run(RADIANCE / "bin/rtrace", folder / "scene.oct", text=b"0 0 2 0 0 -1").returncode == 0


def check_shipped_files(program, folder):
    paths = sorted((RADIANCE / "lib").rglob("*.cal"))
    theirs = [path for path in paths if rtrace_loads(path, folder)]
    loaded = [path for path in paths if we_load(program, path, folder)]
    missing = [path.name for path in theirs if path not in loaded]
    print(f"shipped files: of {len(paths)}, rtrace loads {len(theirs)} and we load {len(loaded)}; we lack {missing}")
    compared = failed = 0
    for path in (path for path in theirs if path in loaded):
        text = path.read_text(errors="replace")
        for name in sorted(set(re.findall(r"^([A-Za-z][\w.]*)\s*[=:]", text, re.MULTILINE))):
            expected = None if re.search(r"rand|noise", text) else rcalc(("-f", path), name)
            if expected is not None:
                compared += 1
                got = run(program, "cal", "-f", path, "--", name).stdout
                if not agree(float(got) if got else None, expected):
                    failed += 1
                    print(f"{path.name}: {name} is {got}, but rcalc gives {expected}")
    print(f"their variables that need no input: {compared - failed} of {compared} agree")
    return theirs and compared and not missing and not failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds lightproof")
    parser.add_argument("--programs", type=int, default=1000)
    arguments = parser.parse_args()
    program = arguments.build / "lightproof"
    with tempfile.TemporaryDirectory() as folder:
        results = [check_random_programs(program, arguments.programs), check_shipped_files(program, Path(folder))]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
