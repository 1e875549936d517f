"""The terms of the reflectance model, on lanes. Names follow Filament's: NoL is the cosine between normal and light."""

import math

from facewright.core.jit import inlined
from facewright.core.lanes import Lanes, greater, lesser, sqrt, where


@inlined
def D_GGX(NoH: Lanes, alpha: Lanes, radius: float) -> Lanes:
    """Return π times the density of facets at `NoH`, for a roughness of `alpha` (Walter et al. 2007).

    A source of angular `radius` gives the lobe a flat top and leaves its integral alone, so that a wet eye shows a
    disc with a sharp rim.
    """
    top = radius / 2  # the half vector turns half as far as the light
    off = greater(sqrt(greater(1 - NoH * NoH, 0)) - top, 0)
    fall = 1 + off * off * (1 / (alpha * alpha) - 1)
    return 1 / ((alpha * (alpha + top * math.pi / 2) + top * top) * fall * fall)


@inlined
def V_SmithGGXCorrelated(NoV: Lanes, NoL: Lanes, alpha: Lanes) -> Lanes:
    """Return the masking at `NoV` and `NoL` for this `alpha`, over 4 NoV NoL (Hammon 2017's approximation)."""
    smooth = 2 * NoL * NoV
    return 0.5 / (smooth + (NoL + NoV - smooth) * alpha + 1e-4)


@inlined
def F_Schlick(f0: Lanes, f90: Lanes, cosine: Lanes) -> Lanes:
    """Return the share that is mirrored at a `cosine`, from `f0` head-on to `f90` at a graze (Schlick 1994)."""
    away = greater(1 - cosine, 0)
    squared = away * away
    return f0 + (f90 - f0) * squared * squared * away


@inlined
def Fd_Wrapped(NoL: Lanes, width: Lanes) -> Lanes:
    """Return Lambert's clamped `NoL`, with its corner rounded over `width` by a broad source or by scattering."""
    past = greater(NoL + width, 0)
    return where(NoL > width, NoL, past * past / (width * 4 + 1e-6))


@inlined
def multiple_bounce(openness: Lanes, albedo: Lanes) -> Lanes:
    """Return the light in a hollow of this `openness`, whose walls of this `albedo` pass it on again and again."""
    return openness / (1 - lesser(albedo, 0.6) * (1 - openness))
