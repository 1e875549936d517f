"""Light on fragments: the one place where a surface's radiance is worked out."""

import numpy as np
from numpy.typing import NDArray

from facewright.core.jit import inlined, kernel
from facewright.core.lanes import WIDTH, Lanes, bits, floats, greater, lesser, load, sqrt, store, where
from facewright.synth.render import fragments as packet
from facewright.synth.render.brdf import D_GGX, F_Schlick, Fd_Wrapped, V_SmithGGXCorrelated, multiple_bounce
from facewright.synth.render.environment import irradiance, reflected
from facewright.synth.render.fragments import read_ahead
from facewright.synth.render.illumination import NEARBY, POWER, RADIUS, Reflections

Triple = tuple[Lanes, Lanes, Lanes]

# Skin, for red, green and blue. Red light travels furthest under it.
WRAP = (0.3, 0.15, 0.11)  # how far light reaches past the terminator, as a cosine
RELIEF_SEEN = (0.45, 0.7, 0.8)  # the share of the relief that scattering leaves in the matte light
PENUMBRA = (0.45, 0.0, -0.1)  # what a sharp shadow's edge gains
GLOW = (0.9, 0.16, 0.07)  # what passes through an ear
OILY_SHARE, OILY_ALPHA = 0.2, 0.5  # its second, tighter lobe

BOUNCE = 0.3  # of a lamp's light, the share that a hollow's lit walls could pass on to its shaded ones
CURVATURE_PER_M = 25.0  # a highlight is widened by the turn of such a surface across a pixel, so that it cannot sparkle
STEEPEST_RELIEF = 1.2
SECOND_OCCLUSION = 0.25  # of the baked and the contact occlusion, how much the weaker adds to the stronger
LEAST_F0 = 0.02  # no real material has less, so less means occluded
GLOSS_ESCAPES = 1.2  # how much more easily a glossy lobe than a matte one finds its way out of a hollow
LIT_FROM_OPENNESS = 1 / 3  # a shadow map's texels can be coarser than a mouth or a nostril, which this keeps dark
WRAP_PER_RADIUS, PENUMBRA_LOST_PER_RADIUS = 0.6, 8  # a broad lamp reaches around a surface, and has no sharp edges
SHARP_BELOW, MATTE_ABOVE = 0.22, 0.7  # roughnesses that mirror the sharp panorama, and only its harmonics


@inlined
def _triple(packets: NDArray[np.float32], at: int) -> Triple:
    return load(packets, at), load(packets, at + WIDTH), load(packets, at + 2 * WIDTH)


@inlined
def _dot(a: Triple, b: Triple) -> Lanes:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _plus(a: Triple, b: Triple, factor: Lanes) -> Triple:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@inlined
def _times(a: Triple, factor: Lanes) -> Triple:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inlined
def _unit(a: Triple) -> Triple:
    return _times(a, 1 / sqrt(_dot(a, a) + 1e-12))


@inlined
def _power8(value: Lanes) -> Lanes:
    fourth = value * value * value * value
    return fourth * fourth


@inlined
def _past_the_head(view: Triple, towards: Triple, openness: Lanes) -> Lanes:
    """The share of unshadowed light that arrives. From behind the head it reaches only what stands well in the open."""
    behind = lesser(greater(_dot(view, towards) * -2, 0), 1)
    return 1 - behind * (1 - _power8(openness))


@inlined
def _along(m: NDArray[np.float32], row: int, d: Triple) -> Lanes:
    return d[0] * m[row, 0] + d[1] * m[row, 1] + d[2] * m[row, 2]


@inlined
def _bumped(packets: NDArray[np.float32], at: int, place: Triple, normal: Triple, per_metre: Lanes) -> Triple:
    """The normal, tilted by the relief's surface gradient (Mikkelsen 2010)."""
    across, down = load(packets, at + packet.SLOPE_X) * per_metre, load(packets, at + packet.SLOPE_Y) * per_metre
    rise = across, down, (0 - across * place[0] - down * place[1]) / place[2]
    rise = _plus(rise, normal, 0 - _dot(rise, normal))
    return _unit(_plus(normal, rise, -1 / sqrt(1 + _dot(rise, rise) * (1 / STEEPEST_RELIEF**2))))


@inlined
def _mirrored(harmonics: NDArray[np.float32], reflections: Reflections, ray: Triple, roughness: Lanes) -> Triple:
    """The radiance from all around that a surface of this roughness gathers about a ray."""
    broad = irradiance(harmonics, 0, ray), irradiance(harmonics, 1, ray), irradiance(harmonics, 2, ray)
    texels, turn, gains, soft = reflections
    if len(texels) == 0 or not bits(roughness < MATTE_ABOVE):
        return broad
    seen = reflected(texels, _along(turn, 0, ray), _along(turn, 1, ray), _along(turn, 2, ray), roughness < SHARP_BELOW)
    detail = (
        seen[0] * gains[0] + _along(soft, 0, ray) + soft[0, 3] - broad[0],
        seen[1] * gains[1] + _along(soft, 1, ray) + soft[1, 3] - broad[1],
        seen[2] * gains[2] + _along(soft, 2, ray) + soft[2, 3] - broad[2],
    )
    return _plus(broad, detail, lesser(greater((MATTE_ABOVE - roughness) * (1 / 0.3), 0), 1))


@kernel
def illuminate(
    packets: NDArray[np.float32],
    light: tuple[NDArray[np.float32], NDArray[np.float32], Reflections],
    reach: NDArray[np.float32],
    focal_px: np.float32,
    out: NDArray[np.float32],
) -> None:
    """Work out the radiance of each fragment.

    Args:
        packets: The fragments.
        light: The lamps, harmonics and reflections of an `Illumination`.
        reach: A row of `contact_openness`, and then the two rows of `ShadowMap.look_up` for each lamp with shadows.
        focal_px: The camera's focal length.
        out: (4, N) room for linear RGB, which is premultiplied, and opacity.
    """
    (lamps, harmonics, reflections), count = light, out.shape[1]
    sums = np.empty(9 * WIDTH, np.float32)  # for each channel, the matte light, the mirrored light and the sheen
    for first in range(0, count, WIDTH):
        at = first // WIDTH * packet.PACKET
        read_ahead(packets, at, packet.X, packet.OPEN)
        read_ahead(packets, at, packet.SPECULAR, packet.SLOPE_Y)
        place, smooth = _triple(packets, at + packet.X), _triple(packets, at + packet.NX)
        scattering, metallic = load(packets, at + packet.SCATTERING), load(packets, at + packet.METALLIC)
        roughness, specular = lesser(load(packets, at + packet.ROUGHNESS), 1), load(packets, at + packet.SPECULAR)
        baked, contact = greater(load(packets, at + packet.OPEN), 0), load(reach, first)
        weaker = lesser(greater(baked, contact), 1)
        openness = lesser(lesser(baked, contact), 1) * (1 - SECOND_OCCLUSION + SECOND_OCCLUSION * weaker)
        per_metre = focal_px / place[2]
        normal, view = _bumped(packets, at, place, smooth, per_metre), _times(_unit(place), floats(-1))
        NoV, turn = lesser(greater(_dot(normal, view), 0.02), 1), CURVATURE_PER_M / per_metre
        alpha = lesser(sqrt(roughness * roughness * roughness * roughness + lesser(turn * turn, 0.02) + 1e-5), 1)
        f90 = lesser(specular * (1 / LEAST_F0) + metallic, 1)
        relief = _plus(normal, smooth, floats(-1))

        ray = _plus(_times(normal, NoV * 2), view, floats(-1))
        around = _mirrored(harmonics, reflections, _unit(_plus(ray, normal, alpha)), roughness)
        gloss = (1 - roughness) * (1 - roughness)
        grazing = F_Schlick(floats(0), f90 * gloss, NoV)
        unblocked = lesser(openness * (openness + gloss * GLOSS_ESCAPES), 1) * _past_the_head(view, ray, openness)
        for c in range(3):
            albedo = load(packets, at + packet.RED + c * WIDTH)
            soft = irradiance(harmonics, c, _plus(normal, relief, scattering * (RELIEF_SEEN[c] - 1)))
            f0 = specular + (albedo - specular) * metallic
            store(sums, c * WIDTH, soft * multiple_bounce(openness, albedo))
            store(sums, (3 + c) * WIDTH, around[c] * unblocked * (f0 + (1 - f0) * grazing))
            store(sums, (6 + c) * WIDTH, soft * openness)

        for k in range(len(lamps)):
            nearby, radius = lamps[k, NEARBY], lamps[k, RADIUS]
            towards = _plus((floats(lamps[k, 0]), floats(lamps[k, 1]), floats(lamps[k, 2])), place, floats(-nearby))
            falloff = 1 / (_dot(towards, towards) + 1e-6)
            towards = _times(towards, sqrt(falloff))
            share, glow = openness * _past_the_head(view, towards, openness), floats(0)
            if 2 * k + 1 < len(reach):
                share = load(reach, (2 * k + 1) * count + first) * lesser(baked * (1 / LIT_FROM_OPENNESS), 1)
                glow = load(reach, (2 * k + 2) * count + first) * scattering * openness * openness
            NoL, tilt, half = _dot(normal, towards), _dot(relief, towards), _unit(_plus(towards, view, floats(1)))
            NoH, arriving = greater(_dot(normal, half), 0), Fd_Wrapped(NoL, floats(radius * WRAP_PER_RADIUS))
            lobe = D_GGX(NoH, alpha, radius)
            lobe = lobe + (D_GGX(NoH, alpha * OILY_ALPHA, radius) - lobe) * scattering * OILY_SHARE
            shine = lobe * V_SmithGGXCorrelated(NoV, arriving, alpha) * arriving * share
            fresnel = F_Schlick(floats(0), f90, _dot(view, half))
            sharpness = 1 / (1 + radius * PENUMBRA_LOST_PER_RADIUS) if 2 * k + 1 < len(reach) else 0
            edge = share * (1 - share) * scattering * sharpness
            bounce = openness * (1 - openness) * (BOUNCE * 2) * greater(0.6 + 0.4 * _dot(view, towards), 0)
            rim = greater(NoL + 0.25, 0) * share
            for c in range(3):
                albedo, power = load(packets, at + packet.RED + c * WIDTH), falloff * lamps[k, POWER + c]
                width = sqrt(scattering * scattering * WRAP[c] ** 2 + radius * radius * 0.5)
                matte = Fd_Wrapped(NoL + tilt * scattering * (RELIEF_SEEN[c] - 1), width) * (share + edge * PENUMBRA[c])
                f0 = specular + (albedo - specular) * metallic
                for row, value in (
                    (c, matte + glow * GLOW[c] + bounce * albedo * (1 - matte)),
                    (3 + c, shine * (f0 + (1 - f0) * fresnel)),
                    (6 + c, rim),
                ):
                    store(sums, row * WIDTH, load(sums, row * WIDTH) + value * power)

        opacity, away = load(packets, at + packet.OPACITY), 1 - NoV
        sheen = load(packets, at + packet.SHEEN) * away * away * away
        for c in range(3):
            albedo = greater(load(packets, at + packet.RED + c * WIDTH), 0)
            matte = load(sums, c * WIDTH) * albedo * (1 - metallic)
            fuzz = load(sums, (6 + c) * WIDTH) * sheen * (sqrt(albedo) * 0.6 + 0.04)  # fibres are paler than the cloth
            radiance = (matte + fuzz) * opacity + load(sums, (3 + c) * WIDTH)
            store(out, c * count + first, where(radiance > 0, lesser(radiance, 1000), 0))
        store(out, 3 * count + first, opacity)
