#!/usr/bin/env python3
"""Draws Tempora's art: the atlas in Aseprite's export format, and the parallax layers.

Usage: python3 assets/source/draw.py

A shape is a set of (x, y) pixels and a picture is a dict from pixel to RGBA, so set algebra
does the work of a paint program. y points down and the light comes from the top left.
"""

import json
import random
import struct
import zlib
from dataclasses import dataclass, replace
from math import atan2, ceil, cos, degrees, floor, hypot, pi, radians, sin, tau
from pathlib import Path

ASSETS = Path(__file__).resolve().parent.parent

# ---------------------------------------------------------------- Palette


def rgb(code, alpha=255):
    return (*bytes.fromhex(code), alpha)


@dataclass(frozen=True)
class Ramp:
    """The shades of one material. `line` parts it from whatever it overlaps."""

    line: tuple
    shade: tuple
    base: tuple
    light: tuple


def ramp(codes):
    return Ramp(*map(rgb, codes.split()))


INK = rgb("3b2a55")
WHITE = rgb("ffffff")
BLUSH = rgb("ffa3b1")
FUR = ramp("9483b5 d9cbe8 fff6ec ffffff")
FAR_FUR = ramp("9483b5 bfafd9 e6dbee f4ecf3")
SCARF = ramp("8e2f5c d1456b ff6b6b ffa08a")
CARROT = ramp("9c4040 e8702e ff9d3d ffcf70")
GOLD = ramp("9c5238 f09a33 ffd04d fff5b0")
LEAF = ramp("23605c 3c9a62 6cc862 bdeb7c")
SOIL = ramp("54344f 7a4a55 9c6459 bf8766")
STONE = ramp("54486f 7f7399 a99fbd d6cfe0")
SMOKE = ramp("9483b5 d9cbe8 f7f1f5 ffffff")


def mix(a, b, share):
    return tuple(round(p + (q - p) * share) for p, q in zip(a, b))


# ---------------------------------------------------------------- Shapes


def where(inside, left, top, right, bottom):
    """The pixels of a box whose centres pass a test."""
    rows, columns = range(floor(top), ceil(bottom)), range(floor(left), ceil(right))
    return {(x, y) for y in rows for x in columns if inside(x + 0.5, y + 0.5)}


def box(left, top, width, height):
    return {(x, y) for y in range(top, top + height) for x in range(left, left + width)}


def oval(cx, cy, rx, ry, power=2.0):
    """An ellipse. A higher power makes it squarer, and one below 1 makes a four-pointed star."""

    def inside(x, y):
        return abs((x - cx) / rx) ** power + abs((y - cy) / ry) ** power <= 1

    return where(inside, cx - rx, cy - ry, cx + rx, cy + ry)


def polygon(points):
    edges = list(zip(points, points[1:] + points[:1]))

    def inside(x, y):
        spanning = [(a, b) for a, b in edges if (a[1] > y) != (b[1] > y)]
        return sum(x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]) for a, b in spanning) % 2

    xs, ys = zip(*points)
    return where(inside, min(xs), min(ys), max(xs), max(ys))


def towards(point, angle, distance):
    """Angles are degrees clockwise from straight up."""
    return point[0] + sin(radians(angle)) * distance, point[1] - cos(radians(angle)) * distance


def limb(root, length, heading, radius):
    """A brush stroke whose heading and radius are functions of the share drawn so far."""
    shape, point, steps = set(), root, ceil(length * 4)
    for step in range(steps + 1):
        size = radius(step / steps)
        if size > 0:
            shape |= oval(*point, size, size)
        point = towards(point, heading(step / steps), length / steps)
    return shape


def moved(shape, dx, dy):
    return {(x + dx, y + dy) for x, y in shape}


def border(shape):
    return (moved(shape, 1, 0) | moved(shape, -1, 0) | moved(shape, 0, 1) | moved(shape, 0, -1)) - shape


def stencil(left, top, *rows):
    cells = ((x, y, mark) for y, row in enumerate(rows) for x, mark in enumerate(row))
    return {(left + x, top + y) for x, y, mark in cells if mark == "#"}


# ---------------------------------------------------------------- Pictures


class Picture:
    def __init__(self, width, height, wraps=False):
        self.width, self.height, self.wraps = width, height, wraps
        self.pixels = {}

    def fill(self, shape, color):
        for x, y in shape:
            x = x % self.width if self.wraps else x
            if 0 <= x < self.width and 0 <= y < self.height:
                self.pixels[x, y] = color
        return self

    def solid(self, shape, material, depth=1, line=True):
        """Paints a rounded form: lit above, shaded below, and lined where it covers another."""
        if line:
            self.fill(border(shape) & self.pixels.keys(), material.line)
        self.fill(shape, material.base)
        self.fill(shape - moved(shape, 0, 1), material.light)
        return self.fill(shape - moved(shape, -(depth // 2), -depth), material.shade)

    def outline(self, color=INK):
        return self.fill(border(set(self.pixels)), color)

    def paste(self, other, dx, dy):
        for (x, y), color in other.pixels.items():
            self.fill([(x + dx, y + dy)], color)
        return self

    def bounds(self):
        xs, ys = zip(*self.pixels)
        return min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1

    def save(self, path):
        def chunk(kind, data):
            return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

        rows = bytearray()
        for y in range(self.height):
            rows.append(0)
            for x in range(self.width):
                rows.extend(self.pixels.get((x, y), (0, 0, 0, 0)))
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0)
        body = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"\x89PNG\r\n\x1a\n" + body)


@dataclass
class Frame:
    picture: Picture
    ms: int = 100
    marker: str = ""


# ---------------------------------------------------------------- The rabbit


@dataclass(frozen=True)
class Pose:
    """Lengths are pixels. Feet and the paw are offsets from where they rest."""

    shift: int = 0
    lift: int = 0
    squash: int = 0  # below zero it stretches
    lean: int = 0
    ears: float = -4  # angle at the root
    curl: float = -12  # further bend by the tip, which is what lags behind the head
    scarf: float = -140
    flutter: float = 0.0  # phase of the wave in the scarf, in turns
    near_foot: tuple = (0, 0)
    far_foot: tuple = (0, 0)
    paw: tuple = (0, 0)
    face: str = "calm"
    carrot: float | None = None  # its angle, when it is out
    swipe: tuple | None = None  # the smear's first angle, last angle and thickness


def draw_ear(picture, root, angle, curl, material):
    def heading(share):
        return angle + curl * share * share

    ear = limb(root, 10, heading, lambda share: 1.5 + 1.1 * sin(pi * share**1.1 * 0.95))
    picture.solid(ear, material)
    picture.fill(limb(root, 9, heading, lambda share: 1.05 * sin(pi * share**1.6) + 0.1), BLUSH)
    return ear


def draw_face(picture, x, y, face):
    eyes = {
        "calm": ["##     ##", "##     ##", "##     ##"],
        "blink": ["", "", "###    ###"],
        "happy": ["", " #      # ", "# #    # #"],
        "wince": ["#       #", " ##   ## ", "#       #"],
        "fierce": ["#       #", "###   ###", "##     ##"],
    }
    eyes["cheer"] = eyes["calm"]
    left = x - 4 - (face in ("blink", "happy"))
    picture.fill(stencil(x - 6, y + 3, "###       ##"), BLUSH)
    picture.fill(stencil(left, y, *eyes[face]), INK)
    if eyes[face] is eyes["calm"]:
        picture.fill(stencil(left, y - 1, "##     ##"), INK)
        picture.fill(stencil(left, y, " #      #"), rgb("8f8fe6"))
        picture.fill(stencil(left, y + 2, "##     ##"), rgb("63509b"))
    if face in ("cheer", "happy", "fierce"):
        picture.fill(stencil(x - 1, y + 3, "###", "# #"), SCARF.line)
        picture.fill([(x, y + 4)], SCARF.base)
    else:
        picture.fill(stencil(x - 1, y + 3, "# #", " # "), SCARF.shade)


def draw_carrot(picture, grip, angle):
    for spread in (-38, 0, 38):
        leaf = limb(grip, 4.5, lambda _: angle + 180 + spread, lambda share: 0.7 + 0.5 * share)
        picture.solid(leaf, LEAF, line=False)
    carrot = limb(towards(grip, angle, 3.5), 9, lambda _: angle, lambda share: 2.6 - 1.9 * share**1.3)
    picture.solid(carrot, CARROT)
    for distance, side in ((4.5, -90), (7.5, 90)):
        groove = limb(towards(grip, angle, distance), 2.5, lambda _: angle + side, lambda _: 0.55)
        picture.fill(groove & carrot, CARROT.shade)


def draw_swipe(picture, cx, cy, first, last, thickness):
    def crescent(width):
        def inside(x, y):
            share = (degrees(atan2(x - cx, cy - y)) - first) / (last - first)
            return 0 < share < 1 and 0 <= 20 - hypot(x - cx, y - cy) < width * sin(pi * share**1.8)

        return where(inside, 0, 0, picture.width, picture.height) - picture.pixels.keys()

    whole, rim = crescent(thickness), crescent(thickness * 0.55)
    picture.fill(whole, GOLD.base).fill(rim, WHITE)


def rabbit(pose):
    """Faces right, and stands on the middle of the canvas's bottom edge."""
    picture = Picture(48, 42)
    x, ground = 24 + pose.shift, 41 - pose.lift
    body_y = ground - 6.5 + pose.squash / 2
    head_x, head_y = x + pose.lean + 0.5, ground - 17.5 + pose.squash
    head_rx, head_ry = 8.5 + pose.squash * 0.4, 6.6 - pose.squash * 0.3
    neck = (x + pose.lean / 2, head_y + head_ry + 0.4)
    grip = (x - 1.5 + pose.lean / 2 + pose.paw[0], body_y + pose.paw[1])

    def scarf_heading(share):
        return pose.scarf + 38 * share * sin(tau * (share * 0.9 - pose.flutter))

    def foot(rest, offset):
        return oval(x + rest + offset[0], ground - 1.5 + offset[1], 2.6, 1.7)

    if pose.carrot is not None and pose.carrot < 0:
        draw_carrot(picture, grip, pose.carrot)
    crown = head_y - head_ry + 1.5
    draw_ear(picture, (head_x + 3, crown), pose.ears + 14, pose.curl + 16, FAR_FUR)
    picture.solid(foot(3.5, pose.far_foot), FAR_FUR)
    tail = oval(x - 7, body_y + 1.5, 2.4, 2.4)
    picture.solid(tail, FUR, line=False)
    body = oval(x, body_y, 5.4 + pose.squash * 0.4, 4.8 - pose.squash * 0.4, 2.3)
    picture.solid(body, FUR, depth=2, line=False).fill(border(body) & tail, FAR_FUR.shade)
    picture.solid(foot(-2.5, pose.near_foot), FUR, line=False)
    loose_end = limb((neck[0] - 5, neck[1] - 0.5), 9, scarf_heading, lambda share: 1.2 + 0.6 * share)
    picture.solid(loose_end, SCARF, line=False)
    ear = draw_ear(picture, (head_x - 3.5, crown), pose.ears - 6, pose.curl, FUR)
    head = oval(head_x, head_y, head_rx, head_ry, 2.35)
    picture.solid(oval(neck[0], neck[1] - 0.8, 6.6, 2.9, 2.6), SCARF, line=False)
    picture.solid(head, FUR, depth=2, line=False)
    picture.fill(head & ear, FUR.base)
    draw_face(picture, floor(head_x) + 2, floor(head_y) - 1, pose.face)
    if pose.carrot is not None and pose.carrot >= 0:
        draw_carrot(picture, grip, pose.carrot)
    if pose.carrot is None:
        picture.fill(stencil(round(grip[0]) - 2, floor(grip[1]), "#  #", " ## ") & body, FUR.line)
    else:
        picture.solid(oval(*grip, 1.7, 1.7), FUR)
    picture.outline()
    if pose.swipe:
        draw_swipe(picture, x, ground - 16, *pose.swipe)
    return picture


def idle():
    breath = [0, 0, 1, 1, 1, 0, 0, 0]
    frames = []
    for index, squash in enumerate(breath):
        turn = index / len(breath)
        sway = sin(tau * (turn - 0.25))
        pose = Pose(squash=squash, ears=-4 - 4 * sway, curl=-16 - 22 * sway, scarf=-108, flutter=turn)
        blinks = index == 6
        frames.append(Frame(rabbit(replace(pose, face="blink") if blinks else pose), 90 if blinks else 150))
    return frames


def walk():
    stride = [(4, 0), (2, 0), (0, 0), (-3, -1), (-4, -2), (-2, -3), (1, -2), (4, -2)]
    bounce = [(0, 0, 80), (0, 2, 90), (1, -1, 70), (2, -1, 80)]
    frames = []
    for index, near in enumerate(stride):
        lift, squash, ms = bounce[index % 4]
        far = stride[(index + 4) % 8]
        lag = sin(tau * (index - 1) / 4)
        pose = Pose(
            lift=lift,
            squash=squash,
            lean=1,
            ears=-16 - 8 * lag,
            curl=-30 - 34 * lag,
            scarf=-98,
            flutter=index / 4,
            near_foot=(near[0] + 2, near[1] + (lift if near[1] == 0 else 0)),
            far_foot=(far[0] - 2, far[1] + (lift if far[1] == 0 else 0)),
            paw=(-near[0] * 0.4 + 0.5, 0),
        )
        frames.append(Frame(rabbit(pose), ms, "step" if index % 4 == 0 else ""))
    return frames


def jump():
    crouch = Pose(squash=3, ears=-12, curl=-20, scarf=-110, face="wince", near_foot=(-1, 0), far_foot=(1, 0))
    rise = Pose(lift=2, squash=-3, ears=-42, curl=-65, scarf=-160, face="cheer", near_foot=(0, 1), far_foot=(-2, 1))
    tuck = Pose(lift=5, squash=-1, ears=-30, curl=-55, scarf=-130, flutter=0.3, face="happy")
    tuck = replace(tuck, near_foot=(1, -1), far_foot=(2, -2), paw=(-1, 0))
    hang = replace(tuck, lift=6, squash=1, ears=-14, curl=-25, scarf=-95, flutter=0.6)
    fall = Pose(lift=3, squash=-2, ears=-6, curl=14, scarf=-62, flutter=0.9, face="cheer", paw=(-1, -1))
    fall = replace(fall, near_foot=(0, 1), far_foot=(1, 0))
    land = replace(crouch, ears=4, curl=55, scarf=-78, flutter=0.2)
    settle = Pose(squash=1, ears=-12, curl=-42, scarf=-120, flutter=0.5)
    beats = [(crouch, 90), (rise, 90), (tuck, 100), (hang, 140), (fall, 110), (land, 90), (settle, 110)]
    return [Frame(rabbit(pose), ms, "step" if pose is land else "") for pose, ms in beats]


def attack():
    ready = Pose(squash=1, lean=-1, ears=4, curl=14, scarf=-125, face="fierce", paw=(7, -1), carrot=42)
    wind = replace(ready, shift=-1, squash=2, lean=-2, ears=12, curl=45, paw=(-6, -4), carrot=-42, face="wince")
    strike = Pose(shift=3, squash=-1, lean=3, ears=-38, curl=-50, scarf=-88, face="fierce", flutter=0.3)
    strike = replace(strike, near_foot=(-3, -1), far_foot=(2, 0), paw=(6, -1), carrot=92, swipe=(-5, 122, 8))
    follow = replace(strike, squash=2, ears=6, curl=50, flutter=0.6, paw=(6, -1), carrot=108, swipe=(40, 125, 4))
    hold = replace(follow, shift=2, squash=1, lean=2, ears=10, curl=30, scarf=-108, flutter=0.9, swipe=None)
    rest = Pose(shift=1, ears=-8, curl=-32, scarf=-122, flutter=0.1, paw=(7, 0), carrot=68)
    beats = [(ready, 70), (wind, 140), (strike, 60), (follow, 70), (hold, 100), (rest, 90)]
    return [Frame(rabbit(pose), ms, "hit" if pose is strike else "") for pose, ms in beats]


# ---------------------------------------------------------------- Effects


def spark():
    frames = []
    stages = [(5, 0, 0, 0), (9, 3, 7, 1.2), (6, 6, 9.5, 1.3), (0, 8.5, 10.5, 0.9), (0, 10, 11, 0.6)]
    for core, near, far, width in stages:
        picture = Picture(25, 25)
        for ray in range(8) if width else ():
            reach = 0.82 if ray % 2 else 1
            root = towards((12.5, 12.5), ray * 45, near * reach)
            shape = limb(root, (far - near) * reach, lambda _: ray * 45, lambda t: max(0.55, width * (1.1 - t)))
            picture.fill(shape, GOLD.base if ray % 2 else GOLD.light)
        if core:
            flash = oval(12.5, 12.5, core, core, 0.7)
            picture.fill(border(flash), GOLD.base).fill(flash, WHITE)
        frames.append(Frame(picture, 50))
    return frames


def dust():
    frames = []
    for index, (spread, size) in enumerate([(1.2, 2.6), (2.4, 4), (3.4, 4.4), (4.6, 3.5), (5.6, 2.5), (6.2, 1.5)]):
        picture = Picture(18, 18)
        for angle, scale in ((10, 1.0), (-105, 0.85), (110, 0.75)):
            centre = [round(along) for along in towards((9, 11.5 - index * 0.5), angle, spread)]
            picture.solid(oval(*centre, size * scale, size * scale), SMOKE, depth=1 + (size > 3), line=False)
        frames.append(Frame(picture, 50 + index * 10))
    return frames


def coin():
    frames = []
    for index in range(8):
        turn = pi * index / 8
        width, edge = max(1.2, 6.2 * abs(cos(turn))), round(1.6 * sin(turn)) * (1 if index <= 4 else -1)
        x = 8 - edge / 2
        face = oval(x, 8, width, 6.9, 2.15)
        picture = Picture(16, 16).fill(moved(face, edge, 0) | moved(face, edge // 2, 0), CARROT.shade)
        picture.solid(face, GOLD, line=False)
        if width > 3:
            inner = oval(x, 8, width * 0.66, 4.6)
            picture.fill(inner - moved(inner, 1, 1), GOLD.shade).fill(inner - moved(inner, -1, -1), GOLD.light)
            picture.fill(oval(x, 8, width * 0.3, 3, 1.2), GOLD.shade)
        if index < 2:
            picture.fill({(px, py) for px, py in face if 0 <= px + py - 10 - index * 6 < 2}, WHITE)
        frames.append(Frame(picture.outline(GOLD.line), 140 if index == 0 else 70))
    return frames


def star():
    frames = []
    for index in range(6):
        centre = (9.5, 9.5)
        arms = (limb(centre, 7, lambda _: index * 12 + arm * 72, lambda t: 3.9 - 2.9 * t) for arm in range(5))
        picture = Picture(19, 19).solid(set().union(*arms), GOLD)
        picture.fill(oval(8.5, 8.5, 2.2, 2.2), GOLD.light).fill(box(7, 7, 2, 1) | {(7, 8)}, WHITE)
        frames.append(Frame(picture.outline(GOLD.line), 80))
    return frames


def flame():
    frames = []
    for index in range(8):
        turn, picture = index / 8, Picture(16, 24)

        def heading(share):
            return 42 * share * sin(tau * (share * 0.8 - turn))

        height = 12 + 1.5 * sin(2 * tau * turn)
        for color, scale in ((SCARF.base, 1), (CARROT.base, 0.78), (GOLD.base, 0.56), (GOLD.light, 0.34)):
            root = (8, 22.6 - 5.4 * scale - (1 - scale) * 1.5)
            picture.fill(limb(root, height * scale, heading, lambda t: 0.5 + 4.9 * scale * (1 - t) ** 0.9), color)
        picture.outline(SCARF.line)
        ember = 1.3 - turn * 0.6
        picture.fill(oval(4.5 + 1.5 * sin(tau * turn), 9.5 - 9 * turn, ember, ember), CARROT.light)
        frames.append(Frame(picture, 70))
    return frames


def heart():
    frames = []
    for wide, tall, ms in [(1, 1, 320), (1.12, 0.88, 70), (0.92, 1.15, 70), (1.15, 1.12, 110)]:
        lobes = oval(8.5 - 2.9 * wide, 6, 3.3 * wide, 3.3 * tall) | oval(8.5 + 2.9 * wide, 6, 3.3 * wide, 3.3 * tall)
        tip = polygon([(8.5 - 6 * wide, 7.4), (8.5 + 6 * wide, 7.4), (8.5, 7.4 + 6.6 * tall)])
        picture = Picture(17, 16).solid(lobes | tip, SCARF, depth=2).fill(stencil(4, 5, "##", "#"), WHITE)
        frames.append(Frame(picture.outline(SCARF.line), ms))
    return frames


def soft(size, opacity):
    """White, with an opacity that depends on the distance from the centre in pixels."""
    picture = Picture(size, size)
    for x, y in box(0, 0, size, size):
        alpha = round(255 * min(1, opacity(hypot(x + 0.5 - size / 2, y + 0.5 - size / 2))))
        if alpha > 0:
            picture.fill([(x, y)], rgb("ffffff", alpha))
    return picture


# ---------------------------------------------------------------- Scenery


def flag():
    frames = []
    emblem = stencil(3, 5, "    #", "   ###", "#########", " #######", "  #####", " #######", " ##   ##")
    for index in range(8):
        picture, cloth, folds, crests, tops = Picture(48, 64), set(), set(), set(), []
        for x in range(21):
            phase = tau * (x / 19 - index / 8)
            top = 9 + round(2.2 * (x / 20) ** 0.7 * sin(phase))
            notch = max(0, x - 15)
            column = {(26 + x, top + y) for y in range(18) if abs(y - 8.5) >= notch * 1.2}
            cloth |= column
            folds |= column if cos(phase) > 0.65 else set()
            crests |= column if cos(phase) < -0.9 else set()
            tops.append(top)
        badge = moved(emblem, 26, tops[7])
        picture.solid(cloth, SCARF).fill(folds, SCARF.shade).fill(crests, mix(SCARF.base, SCARF.light, 0.5))
        picture.fill(badge, FUR.base).fill(badge & folds, FUR.shade)
        picture.solid(box(23, 6, 3, 53), FUR).fill(box(25, 6, 1, 53), FUR.shade)
        picture.solid(oval(24.5, 4.5, 3.2, 3.2), GOLD, depth=2)
        picture.solid(oval(24.5, 63, 7.5, 6, 2.6) & box(0, 0, 48, 63), STONE, depth=2)
        frames.append(Frame(picture.outline(), 90))
    return frames


def tile(turf, end=0):
    """32 px of soil. `end` closes the left (-1) or right (1) side; open sides join any other tile."""
    picture = Picture(32, 32, wraps=True).fill(box(0, 0, 32, 32), SOIL.base)
    for x, y, size in [(7, 17, 3.2), (23, 26, 3.8), (20, 6, 2.6), (28, 16, 1.7), (10, 28, 1.7), (4, 4, 1.7)]:
        pebble = oval(x, y, size, size * 0.7)
        picture.fill(moved(pebble, 0, 1), SOIL.shade).fill(pebble, SOIL.light)
    for x, y in [(15, 13), (16, 20), (1, 24), (29, 2), (11, 8), (30, 30), (3, 11)]:
        picture.fill(box(x, y, 2, 1), SOIL.shade)
    if end:
        picture.fill(box(29 if end > 0 else 1, 0, 2, 32), SOIL.shade)
    if turf:
        grass = box(0, 0, 32, 6).union(*(oval(4 + 8 * lobe, 6, 4.2, 3.2 + lobe % 2 * 1.6) for lobe in range(4)))
        picture.fill(moved(grass, 0, 3), SOIL.shade).fill(moved(grass, 0, 1), LEAF.line)
        picture.fill(grass, LEAF.shade).fill(moved(grass, 0, -2), LEAF.base).fill(box(0, 1, 32, 2), LEAF.light)
        picture.fill(stencil(0, 3, "  ###    #     ####    ##    #", "   #            ##"), LEAF.light)
        picture.fill(box(0, 0, 32, 1), LEAF.line)
    if end:
        outside = box(-1, 0, 1, 32) | (stencil(0, 0, "###", "#", "#") if turf else set())
        outside = {(31 - x if end > 0 else x, y) for x, y in outside}
        picture.wraps = False
        picture.fill(border(outside), SOIL.line)
        picture.fill({(x, y) for x, y in border(outside) if turf and y < 10}, LEAF.line)
        picture.pixels = {at: color for at, color in picture.pixels.items() if at not in outside}
    return picture


def bush():
    picture = Picture(40, 20)
    for x, y, size in [(19, 11, 9.5), (9, 15, 7.5), (30, 15, 8), (20, 20, 7)]:
        clump = oval(x, y, size, size)
        picture.fill(clump, LEAF.shade).fill(clump & moved(clump, -2, -3), LEAF.base)
        picture.fill(oval(x - 2, y - size + 3.5, 3.4, 1.6), LEAF.light)
    for x, y in [(7, 14), (23, 8), (31, 14), (15, 10)]:
        picture.fill(box(x, y, 2, 2), SCARF.base).fill([(x, y)], SCARF.light)
    return picture.outline(LEAF.line)


def blossom(picture, x, y, petal, centre):
    for corner in range(5):
        picture.fill(oval(*towards((x, y), corner * 72, 2.3), 1.5, 1.5), petal)
    picture.fill(oval(x, y, 1.3, 1.3), centre)


def flower():
    frames = []
    for sway in (-1, 0, 1):
        picture = Picture(13, 16)
        picture.fill(limb((6.5, 15.5), 9, lambda share: 14 * sway * share, lambda _: 0.6), LEAF.base)
        picture.fill(stencil(3, 12, "##   ##", " ## ##"), LEAF.base)
        blossom(picture, 6.5 + sway, 5.5, FUR.base, GOLD.shade)
        frames.append(Frame(picture.outline(LEAF.line), 320 if sway else 180))
    return frames


# ---------------------------------------------------------------- Parallax layers, for a view 360 px tall


def skyline(picture, height_at):
    return {(x, y) for x in range(picture.width) for y in range(round(height_at(x)), picture.height)}


def waves(x, width, *terms):
    """A sum of sines that repeats over `width`. Each term is (cycles, amplitude, phase)."""
    return sum(size * sin(tau * (cycles * x / width + phase)) for cycles, size, phase in terms)


def sky():
    stops = [rgb(code) for code in "5a8fe0 6fb0ee 95d0f5 c8e8f2 ffe9d6 ffd9c2".split()]
    picture, bands = Picture(64, 360), 20
    for x, y in box(0, 0, 64, 360):
        # Neighbouring bands meet in a few rows of chequers.
        band = min(bands, (y + 3 * ((x + y) % 2)) * bands // 330)
        stop, share = divmod(band * (len(stops) - 1) / bands, 1)
        picture.fill([(x, y)], mix(stops[int(stop)], stops[min(int(stop) + 1, len(stops) - 1)], share))
    return picture


def clouds():
    picture, chance = Picture(640, 144, wraps=True), random.Random(4)
    for cx, base, width in [(80, 62, 120), (235, 122, 64), (345, 40, 70), (490, 104, 140), (600, 30, 40)]:
        count, floor_line = max(4, width // 18), box(cx - width, 0, 2 * width, base)
        puffs = []
        for index in range(count):
            share = (index + 0.5) / count
            swell, x = sin(pi * share**0.85), cx + (share - 0.5) * width
            size = (4 + width * 0.085 * swell) * chance.uniform(0.85, 1.15)
            puffs.append(oval(x, base - size * 0.6, size * 1.45, size))
            if swell > 0.7:
                puffs.append(oval(x + 3, base - size * chance.uniform(1.2, 1.9), size * 1.05, size))
        whole = set().union(*puffs) & floor_line
        picture.fill(whole, rgb("d5e0f8"))
        for puff in puffs:
            picture.fill(whole & puff & moved(puff, -1, -2) & moved(whole, -2, -3), rgb("ecf1fd"))
        for puff in puffs:
            picture.fill(whole & puff & moved(puff, -3, -5) & moved(whole, -2, -7), WHITE)
    return picture


def mountains():
    picture, haze = Picture(640, 220, wraps=True), rgb("cfdcf0")
    far = [(20, 52), (175, 40), (300, 66), (455, 44), (560, 70)]
    near = [(95, 8), (385, 22), (240, 70), (535, 58), (630, 92)]
    for peaks, distance in ((far, 0.55), (near, 0.0)):
        for px, py in peaks:
            for y in range(py, picture.height):
                drop = y - py
                left = px - drop * 1.05 + waves(drop, 90, (1, 3, px / 7), (3, 1.3, px / 3)) * min(1, drop / 12)
                right = px + drop * 1.1 + waves(drop, 80, (1, 3, px / 11), (3, 1.3, px / 9)) * min(1, drop / 12)
                ridge = px + drop * 0.18 + (abs((drop + px) % 34 - 17) - 8.5) * min(1, drop / 30)
                mist = max(distance, min(1, max(0, y - 70) // 14 / 11))
                for x in range(round(left) - 1, round(right) + 2):
                    snowy = y < 34 + py * 0.72 + abs((x - px + 5) % 18 - 9) * 1.1 + 3 * sin((x - px) / 9)
                    shades = ("fff6ec", "cdd0f2") if snowy else ("9d9fdc", "7c83c9")
                    picture.fill([(x, y)], mix(rgb(shades[x > ridge]), haze, mist))
    return picture


def draw_tree(picture, x, y, size, material):
    picture.fill(box(x - 1, y - size, 2 + size // 9, size + 3), material.line)
    for dx, dy, scale in [(0, -1.9, 0.8), (-0.55, -1.25, 0.68), (0.55, -1.2, 0.7)]:
        clump = oval(x + dx * size, y + dy * size, size * scale, size * scale)
        picture.fill(clump, material.shade).fill(clump & moved(clump, -2, -3), material.base)
        picture.fill(oval(x + (dx - 0.2) * size, y + (dy - 0.35) * size, size * 0.28, size * 0.16), material.light)


def hills():
    picture, chance = Picture(640, 160, wraps=True), random.Random(7)
    rows = [
        (44, [(2, 13, 0.1), (3, 8, 0.5), (7, 2, 0)], ramp("62a3a8 74b8b0 8ccbb5 b0e0bd"), 7, 20),
        (84, [(2, 12, 0.62), (5, 6, 0.2), (1, 5, 0)], ramp("3a7f7c 4a9f86 68b98a 9cd894"), 12, 9),
    ]
    for level, terms, material, size, trees in rows:

        def top(x):
            return level + waves(x, picture.width, *terms)

        land = skyline(picture, top)
        picture.fill(land, material.light).fill(moved(land, 0, 2), material.base)
        slope = skyline(picture, lambda x: top(x + 26) + 30)
        picture.fill({(x, y) for x, y in moved(slope, 0, -4) if (x + y) % 2}, mix(material.base, material.shade, 0.5))
        picture.fill(slope, mix(material.base, material.shade, 0.5))
        for _ in range(70):
            x = chance.randrange(picture.width)
            picture.fill(stencil(x, round(top(x)) + chance.randrange(7, 50), "# #", " #"), material.shade)
        for index in range(trees):
            x = round((index + chance.random() * 0.9) * picture.width / trees)
            draw_tree(picture, x, round(top(x)) + chance.randrange(1, 6), size + chance.randrange(-2, 3), material)
    return picture


def grass():
    picture, chance = Picture(320, 48, wraps=True), random.Random(2)
    for color, tallest, count in ((rgb("2f7d62"), 34, 80), (LEAF.line, 24, 100), (rgb("1d4650"), 13, 120)):
        for index in range(count):
            x = (index + chance.random()) * picture.width / count
            length = tallest * chance.uniform(0.5, 1) * (0.8 + waves(x, picture.width, (3, 0.2, 0), (5, 0.15, 0.3)))
            bend = chance.uniform(-35, 50)
            picture.fill(limb((x, 47), length + 3, lambda share: bend * share, lambda share: 2.5 - 2 * share), color)
        if tallest == 34:
            for x, y, petal in [(38, 16, BLUSH), (51, 24, FUR.base), (150, 19, GOLD.base), (248, 14, FUR.base)]:
                picture.fill(box(x, y, 1, 48 - y), color)
                blossom(picture, x + 0.5, y + 0.5, petal, GOLD.shade)
    return picture.fill(box(0, 44, picture.width, 4), rgb("1d4650"))


# ---------------------------------------------------------------- The atlas


def tags():
    """Each tag's frames, with any fields that it adds to Aseprite's defaults."""
    once = {"repeat": "1"}
    stills = {
        "glow": soft(32, lambda distance: max(0, 1 - (distance / 16) ** 2) ** 3),
        "disc": soft(16, lambda distance: 8.3 - distance),
        "square": Picture(8, 8).fill(box(0, 0, 8, 8), WHITE),
        "bush": bush(),
        "ground_left": tile(True, -1),
        "ground": tile(True),
        "ground_right": tile(True, 1),
        "soil_left": tile(False, -1),
        "soil": tile(False),
        "soil_right": tile(False, 1),
    }
    return {
        "idle": (idle(), {}),
        "walk": (walk(), {}),
        "jump": (jump(), once),
        "attack": (attack(), once),
        "spark": (spark(), once),
        "dust": (dust(), once),
        "coin": (coin(), {}),
        "star": (star(), {}),
        "flame": (flame(), {}),
        "heart": (heart(), {}),
        "flag": (flag(), {}),
        "flower": (flower(), {"direction": "pingpong"}),
        **{name: ([Frame(picture)], {}) for name, picture in stills.items()},
    }


def pack(pictures, width, gap=2):
    """Trims the pictures and sets them on shelves, tallest first. Returns the atlas and each one's place."""
    places, x, y, shelf = {}, gap, gap, 0
    for picture in sorted(pictures, key=lambda picture: -picture.bounds()[3]):
        _, _, w, h = picture.bounds()
        if x + w + gap > width:
            x, y, shelf = gap, y + shelf + gap, 0
        places[picture] = x, y
        x, shelf = x + w + gap, max(shelf, h)
    atlas = Picture(width, y + shelf + gap)
    for picture, (x, y) in places.items():
        left, top, _, _ = picture.bounds()
        atlas.paste(picture, x - left, y - top)
    return atlas, places


def export(tags):
    frames, frame_tags = {}, []
    for tag, (run, fields) in tags.items():
        span = {"from": len(frames), "to": len(frames) + len(run) - 1}
        frame_tags.append({"name": tag, **span, "direction": "forward", "color": "#000000ff", **fields})
        frames |= {f"{tag}_{index}" if len(run) > 1 else tag: frame for index, frame in enumerate(run)}
    atlas, places = pack([frame.picture for frame in frames.values()], 384)

    def entry(frame):
        picture, (x, y, w, h) = frame.picture, frame.picture.bounds()
        return {
            "frame": dict(zip("xywh", (*places[picture], w, h))),
            "rotated": False,
            "trimmed": (w, h) != (picture.width, picture.height),
            "spriteSourceSize": dict(zip("xywh", (x, y, w, h))),
            "sourceSize": {"w": picture.width, "h": picture.height},
            "duration": frame.ms,
        }

    def lines(items):
        return ",\n".join(f"    {item}" for item in items)

    cels = [{"frame": index, "data": frame.marker} for index, frame in enumerate(frames.values()) if frame.marker]
    layer = {"name": "art", "opacity": 255, "blendMode": "normal", "cels": cels}
    entries = lines(f'"{name}": {json.dumps(entry(frame))}' for name, frame in frames.items())
    (ASSETS / "sprites.json").write_text(
        f'{{ "frames": {{\n{entries}\n  }},\n'
        f'  "meta": {{ "app": "assets/source/draw.py", "image": "sprites.png", "format": "RGBA8888",\n'
        f'  "size": {json.dumps({"w": atlas.width, "h": atlas.height})}, "scale": "1",\n'
        f'  "frameTags": [\n{lines(map(json.dumps, frame_tags))}\n  ],\n'
        f'  "layers": [\n{lines([json.dumps(layer)])}\n  ],\n'
        f'  "slices": [] }}\n}}\n'
    )
    atlas.save(ASSETS / "sprites.png")


if __name__ == "__main__":
    export(tags())
    for layer in (sky, clouds, mountains, hills, grass):
        layer().save(ASSETS / "parallax" / f"{layer.__name__}.png")
