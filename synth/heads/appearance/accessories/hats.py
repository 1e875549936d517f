"""Caps, beanies and hats with brims. Each takes a head, the edge of its hat and the source of its details."""

import numpy as np
from numpy.random import Generator

from facewright.core.easing import smoothstep
from facewright.synth.heads.appearance.accessories import fabric
from facewright.synth.heads.appearance.accessories.cover import Cover
from facewright.synth.heads.appearance.accessories.crown import Crown
from facewright.synth.heads.appearance.accessories.fabric import plain_texture, print_texture, solid, woven
from facewright.synth.heads.appearance.accessories.fit import Wearer
from facewright.synth.heads.appearance.palette import BLACK, NAVY, WHITE, any_color, one_of
from facewright.synth.heads.appearance.shapes import FORWARD, UP, bead, spline, steps, tube
from facewright.synth.heads.appearance.sheet import sheets
from facewright.synth.render.mesh import Mesh, Part

_STRAWS = (214, 190, 140), (226, 212, 176), (186, 152, 100)
_FELTS = BLACK, BLACK, (70, 52, 40), (92, 90, 88), (150, 124, 92), (214, 206, 190)
_UNIFORMS = NAVY, NAVY, BLACK, WHITE, (72, 78, 54), (140, 124, 90), (70, 88, 116)
_GOLD = (214, 176, 88)


def cap(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a baseball cap for a `wearer`, down to its `cover`, with details from `rng`."""
    crown = Crown.on(wearer, cover, over_ears=False)
    along, color = steps(crown.rows), any_color(rng, 0.7)
    facing = np.pi + rng.normal(0, 0.15) if rng.random() < 0.12 else rng.normal(0, 0.04)
    front = smoothstep(-0.2, 0.9, np.cos(crown.azimuth - facing))
    stiffened = rng.uniform(0.006, 0.024) * front * np.sin(np.pi * along**1.15) ** 1.3
    grid = crown.dome(along, rng.uniform(0.002, 0.009) * (1 - along**3) + stiffened)
    texture = print_texture(rng, color, "camouflage" if rng.random() < 0.04 else "plain", wearer.detail_px)
    if rng.random() < 0.14:
        texture[:, texture.shape[1] // 3 : 2 * texture.shape[1] // 3] = WHITE
    if abs(facing) > 2:  # the opening above the strap
        u, v = fabric.texel_uvs(texture.shape[1])
        texture[(np.hypot((u - 0.5) / 0.055, (v - 0.9) / 0.26) < 1) & (v < 0.88)] = 24
    elif rng.random() < 0.8:
        fabric.add_logo(texture, rng, 0.66, rng.uniform(0.7, 1.2) * np.array([0.15, 0.36]))
    bend = rng.uniform(0.012, 0.027) if rng.random() < 0.85 else 0.003
    slope = np.interp(cover.front_m, (0.028, 0.06), (0.2, 0.02)) + rng.uniform(-0.12, 0.1)
    peak = crown.peak(grid[-1], rng.uniform(0.06, 0.074), slope, bend, facing)
    trim = plain_texture(any_color(rng) if rng.random() < 0.22 else color)
    return [
        sheets([grid], woven(texture, "panels")),
        sheets([peak, bead(grid[0, 0], 0.007, 6, 0.6), crown.lining(grid)], woven(trim, "twill")),
    ]


def beanie(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a knitted hat for a `wearer`, down to its `cover`, with details from `rng`."""
    crown = Crown.on(wearer, cover, over_ears=True)
    along, color, slack = steps(crown.rows), any_color(rng), rng.uniform(0.004, 0.04)
    gathers = np.sin(5 * crown.azimuth + 2 * np.sin(3 * crown.azimuth + rng.uniform(0, 6))) * np.sin(np.pi * along**0.5)
    grid = crown.dome(along, 0.001 + slack * (1 - along) ** 1.6 + 0.1 * slack * (1 + gathers))
    grid -= (rng.uniform(0, 0.6) * slack * (1 - along) ** 3)[..., None] * FORWARD
    pattern: fabric.Motif = ("plain", "plain", "plain", "plain", "stripes", "checks")[rng.integers(6)]
    meshes = [sheets([crown.lined(grid)], woven(print_texture(rng, color, pattern, wearer.detail_px), "ribs"))]
    if rng.random() < 0.7:
        top = rng.uniform(0.6, 0.74)
        rows = np.array([top, top + 0.015, (2 * top + 1) / 3, (top + 2) / 3, 0.985, 1.01])[:, None]
        cuff = crown.dome(rows, np.array([0.002, 0.008 + 0.2 * slack, 0.008 + 0.1 * slack, 0.008, 0.006, 0])[:, None])
        texture = plain_texture(any_color(rng) if rng.random() < 0.15 else 0.94 * color, wearer.detail_px)
        if rng.random() < 0.35:
            fabric.add_logo(texture, rng, 0.5, (0.08, 0.4))
        meshes.append(sheets([cuff], woven(texture, "ribs")))
    if rng.random() < 0.2:
        ball = bead(grid[0, 0] + 0.02 * crown.up, 0.028, 2 * wearer.count(4, 10))
        ball[1:-1] += rng.normal(0, 0.0016, ball[1:-1].shape)
        meshes.append(sheets([ball], woven(plain_texture(any_color(rng)), "straw")))
    return meshes


def brimmed(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a fedora or a cowboy hat for a `wearer`, down to its `cover`, with details from `rng`."""
    crown = Crown.on(wearer, cover, over_ears=False)
    is_straw, is_wide, tall = rng.random() < 0.35, rng.random() < 0.4, rng.uniform(1.16, 1.3)
    profile = spline(
        [(0, tall - 0.16), (0.4, tall - 0.08), (0.68, tall), (0.83, tall - 0.2), (0.95, 0.5), (1, 0)], crown.rows + 3
    )
    grid, side = crown.turned(profile), np.sin(crown.azimuth) ** 2
    pinch = np.exp(-(((np.abs(crown.azimuth) - 0.65) / 0.4) ** 2)) * smoothstep(0.5, 1, profile[:, 1:]) * profile[:, :1]
    grid = crown.hull.outside(grid - 0.016 * pinch[..., None] * crown.outward, 0.006)
    width = rng.uniform(0.07, 0.095) if is_wide else rng.uniform(0.04, 0.062)
    curl = rng.uniform(0.35, 0.8) * side if is_wide else 0.2 * (1 - np.cos(crown.azimuth))
    brim = crown.brim(grid[-1], width, rng.uniform(0.1, 0.3), curl)
    texture = plain_texture(one_of(rng, _STRAWS if is_straw else _FELTS), wearer.detail_px)
    band = crown.turned(np.array([(0.975, rng.uniform(0.2, 0.36)), (1, 0)])) + 0.002 * crown.outward
    return [
        sheets([grid, brim, crown.lining(grid)], woven(texture, "straw" if is_straw else "twill")),
        sheets([band], solid(one_of(rng, _FELTS[:4]), Part.HAT, 0.6)),
    ]


def sun_hat(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a bucket hat or a wide straw one for a `wearer`, down to its `cover`, with details from `rng`."""
    crown, is_bucket = Crown.on(wearer, cover, over_ears=False), rng.random() < 0.5
    top = 0.84 if is_bucket else 0.74
    grid = crown.turned(spline([(0, 1.1), (0.5, 1.07), (top, 0.93), (0.94, 0.5), (1.02, 0)], crown.rows + 1))
    waves = np.sin(np.array([[2], [3], [5]]) * crown.azimuth + rng.uniform(0, 6, (3, 1))).sum(0)
    waves *= rng.uniform(0.02, 0.08)
    if is_bucket:
        brim = crown.brim(grid[-1], rng.uniform(0.034, 0.048), rng.uniform(0.5, 0.85), waves)
        pattern: fabric.Motif = ("plain", "plain", "plain", "camouflage", "flowers")[rng.integers(5)]
        material = woven(print_texture(rng, any_color(rng), pattern, wearer.detail_px), "rings")
        return [sheets([grid, brim, crown.lining(grid)], material)]
    brim = crown.brim(grid[-1], rng.uniform(0.07, 0.12), rng.uniform(0.15, 0.4), waves)
    texture = plain_texture(one_of(rng, _STRAWS) if rng.random() < 0.7 else any_color(rng), wearer.detail_px)
    ribbon = crown.turned(np.array([(0.985, 0.3), (1.02, 0)])) + 0.002 * crown.outward
    return [
        sheets([grid, brim, crown.lining(grid)], woven(texture, "straw")),
        sheets([ribbon], solid(any_color(rng), Part.HAT, 0.6)),
    ]


def peaked_cap(wearer: Wearer, cover: Cover, rng: Generator) -> list[Mesh]:
    """Return a uniform's cap for a `wearer`, down to its `cover`, with details from `rng`."""
    crown, flare = Crown.on(wearer, cover, over_ears=False), rng.uniform(1.22, 1.42)
    profile = np.array(
        [(0, 1.08), (0.7, 1.02), (flare - 0.04, 0.88), (flare, 0.83), (flare - 0.04, 0.76), (1.01, 0.42)]
    )
    saddle = rng.uniform(0.008, 0.026) * np.maximum(np.cos(crown.azimuth), 0) ** 2
    top = crown.turned(profile, np.array([0, 0.4, 1, 1, 1, 0])[:, None] * saddle)
    band, color = crown.turned(np.array([(1.02, 0.44), (1.02, 0.2), (1.02, 0)])), one_of(rng, _UNIFORMS)
    stripe = plain_texture(one_of(rng, (BLACK, BLACK, (150, 28, 32), color.clip(0, 60).tolist())))
    front, ahead = len(crown.azimuth) // 2, np.abs(crown.azimuth) < 1.4
    badge = bead((top[-1, front] + top[-2, front]) / 2 - 0.006 * UP, 0.012, 8, 1.25)
    badge[..., 2] = 0.4 * badge[..., 2] + 0.6 * badge[..., 2].mean() + 0.004
    cord = tube((band[-1] + 0.009 * crown.up + 0.002 * crown.outward)[ahead], crown.outward[ahead], 0.005, 0.003)
    return [
        sheets([top], woven(plain_texture(color, wearer.detail_px), "twill")),
        sheets([crown.lined(band)], woven(stripe, "twill")),
        sheets([crown.peak(band[-1], 0.043, rng.uniform(0.35, 0.55), 0.004)], solid((16, 16, 18), Part.HAT, 0.2)),
        sheets([badge, cord], solid(one_of(rng, (_GOLD, _GOLD, (205, 205, 210))), Part.HAT, 0.45, 0.7)),
    ]
