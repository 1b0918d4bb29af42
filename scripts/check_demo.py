"""Runs the ray tracer on small pictures whose geometry is known, and the terrain example."""

import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageStat

SIZE = 96
SPHERE = "x^2 + y^2 + z^2 - 1"


def run(argument: str, picture: Path) -> subprocess.CompletedProcess[str]:
    command = [sys.argv[1], str(picture), str(SIZE), argument]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def render(argument: str, picture: Path) -> Image.Image:
    result = run(argument, picture)
    assert result.returncode == 0, result.stderr
    assert str(picture) in result.stdout and "evaluations per second" in result.stdout
    return Image.open(picture).convert("RGB")


def check_work(argument: str, picture: Path, points: float, boxes: float) -> Image.Image:
    """It shows its progress, and takes at most so many million points and boxes."""
    result = run(argument, picture)
    assert result.returncode == 0 and "tracing" in result.stderr, result
    assert "out of time" not in result.stderr
    counts = re.search(r"([\d.]+) million took.* ([\d.]+) million boxes", result.stdout, re.DOTALL)
    assert counts and float(counts[1]) < points and float(counts[2]) < boxes, result.stdout
    return Image.open(picture).convert("RGB")


def count_blobs(mask: Image.Image) -> int:
    blobs = 0
    while (at := mask.tobytes().find(255)) >= 0:
        ImageDraw.floodfill(mask, (at % SIZE, at // SIZE), 0)
        blobs += 1
    return blobs


def silhouette(image: Image.Image) -> Image.Image:
    """The outside of a surface is orange, and the background blue."""
    return ImageChops.subtract(image.getchannel("R"), image.getchannel("B"), scale=1 / 255)


def check_lit_ball(image: Image.Image) -> None:
    disc = silhouette(image)
    left, top, right, bottom = disc.getbbox() or (0, 0, 0, 0)
    diameter = right - left
    assert 0.8 * SIZE < diameter < SIZE and abs(bottom - top - diameter) <= 2
    assert math.isclose(disc.histogram()[255], math.pi / 4 * diameter**2, rel_tol=0.05)
    upper, lower = (image.crop((0, y, SIZE, y + SIZE // 2)) for y in (0, SIZE // 2))
    assert ImageStat.Stat(upper).mean[0] > 1.1 * ImageStat.Stat(lower).mean[0]


with tempfile.TemporaryDirectory() as folder:
    picture, file = Path(folder, "picture.png"), Path(folder, "ball.txt")
    file.write_text(f"\ufeff# A ball\r\n{SPHERE}\r\n", "utf-8")
    for ball in (SPHERE, str(file), "1e9*((x - 20)^2 + y^2 + z^2 - 49)", "x^2+y^2+z^2 - 1e-6"):
        check_lit_ball(render(ball, picture))

    shader = Path(folder, "ball.glsl")
    for text in (
        "float map(vec3 p) { return length(p) - 1. - iTime; } // no line break",
        "vec2 GetDist(in vec3 p) { return vec2(length(p) - 1., 7); }\n",
        "float map(vec3 p) { return p.y; }\nlength(vec3(x, y, z)) - 1.",
    ):
        shader.write_text(text)
        check_lit_ball(render(str(shader), picture))
    for text, message in (
        ("float map(vec3 p) {\n  return p.w;\n}", "no member 'w' (line 2, column 12)"),
        ("float ball(vec3 p) { return length(p) - 1.; }", "such as a call of ball"),
    ):
        shader.write_text(text)
        result = run(str(shader), picture)
        assert result.returncode == 1 and message in result.stderr, result

    ring = silhouette(render("(sqrt(x^2 + y^2) - 1)^2 + z^2 - 0.04", picture))
    assert ring.histogram()[255] > SIZE**2 / 10 and not ring.getpixel((SIZE // 2, SIZE // 2))

    # A shell that is far thinner than a ray's ordinary step, of a formula that is not a distance.
    check_lit_ball(render(f"({SPHERE})^2 - 1e-8", picture))
    # One that f gives no warning of, and one around a solid core.
    check_lit_ball(render(f"min(1, 1e4*abs({SPHERE} - 1e-3) - 1)", picture))
    check_lit_ball(render(f"min(abs({SPHERE}) - 1e-4, abs(x) + abs(y) + abs(z) - 1)", picture))

    # Thin parts beside a solid: a shell that only a jump of f makes, and a fin.
    hollow = f"min(x^2 + y^2 + z^2 - 0.04, if(abs({SPHERE} - 1e-3) < 1e-4, -1, 1))"
    check_lit_ball(render(hollow, picture))
    fin = "max(1e4*abs(z - 0.0123) - 1, 1e4*((x - 2)^2 + y^2 - 0.8))"
    pair = silhouette(render(f"min({SPHERE}, 1, {fin})", picture))
    assert all(pair.getpixel((x, SIZE // 2)) for x in (SIZE // 4, 3 * SIZE // 4))

    # Intervals leave much in doubt on a bumpy ball, and on balls without end.
    bumpy = "norm([x,y,z]) - 1 + 0.1*noise(4*x,4*y,4*z)"
    disc = silhouette(check_work(bumpy, picture, points=4, boxes=1.5))
    assert 0.45 < disc.histogram()[255] / SIZE**2 < 0.7 and count_blobs(disc) == 1
    balls = check_work("norm(modulo([x,y,z],2) - 1) - 0.4", picture, points=4, boxes=1.5)
    assert count_blobs(silhouette(balls)) > 15

    for formula, message in (("x + yy", "^"), ("x; y", "arity"), ("x^2 + 1", "no surface")):
        result = run(formula, picture)
        assert result.returncode == 1 and message in result.stderr, result

    subprocess.run([sys.argv[2], str(picture), "160"], check=True)
    landscape = Image.open(picture).convert("RGB")
    sky, ground = (ImageStat.Stat(landscape.crop((0, y, 160, y + 8))) for y in (0, 70))
    assert sky.mean[2] > 1.2 * sky.mean[0] and max(sky.stddev) < 10 < max(ground.stddev)
    assert ground.mean[2] < 0.7 * sky.mean[2]
print("The demo's pictures are right.")
