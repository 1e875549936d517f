"""Analysis by synthesis: one shape for all photos, and a viewpoint, an expression and a light for each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.fitting.model import face_model
from facewright.synth.fitting.terms import LIGHT_TERMS, PhotoFit, Residuals, cauchy
from facewright.synth.fitting.viewpoint import FREEDOMS, NEARNESS_SPREAD, USUAL_NEARNESS, Viewpoint

MARK_STEPS, OUTLINE_STEPS = 4, 3
BLURS_M = (0.002, 0.002, 0.0012, 0.0012, 0.0008)  # one for each step that looks at the pixels
PIXEL_NOISE = 0.06  # in log brightness
ALBEDO_NOISE = 0.06  # how much more real skin varies from place to place than the built-in skins do
PIXEL_WEIGHT = 0.15  # neighbouring spots' errors are far from independent
LIGHT_SPREAD = np.array([100, 2, 2, 2, 1, 1, 1, 1, 1])


def fit_shape(face_crops: Sequence[FaceCrop]) -> list[PhotoFit]:
    """Gauss-Newton steps: on the marks, then on the outline too, then on the pixels as well."""
    fit = _Fit(face_crops)
    for step in range(MARK_STEPS + OUTLINE_STEPS):
        fit.step(outline=step >= MARK_STEPS)
    blurred = {blur: [face_crop.log_grey(blur) for face_crop in face_crops] for blur in set(BLURS_M)}
    fit.find_lights(blurred[BLURS_M[0]])
    for blur in BLURS_M:
        fit.step(outline=True, log_greys=blurred[blur])
    return fit.guesses


class _Fit:
    """The unknowns are the identity's weights, and then each photo's expression, viewpoint and light."""

    def __init__(self, face_crops: Sequence[FaceCrop]) -> None:
        self.model = model = face_model()
        weights = np.zeros(model.weight_count)
        self.guesses = [PhotoFit(model, s, Viewpoint.guess(s, model.marks.mean[:14]), weights) for s in face_crops]
        self.lights = np.zeros((len(face_crops), LIGHT_TERMS))
        shared, own = model.identity_count, model.weight_count - model.identity_count + FREEDOMS + LIGHT_TERMS
        self.columns = [np.r_[:shared, shared + k * own : shared + (k + 1) * own] for k in range(len(face_crops))]
        self.size = shared + own * len(face_crops)

    def find_lights(self, log_greys: Sequence[NDArray[np.float32]]) -> None:
        for guess, log_grey, light in zip(self.guesses, log_greys, self.lights, strict=True):
            rows, seen = guess.pixel_rows(log_grey, light)
            terms = -rows.slopes[:, -LIGHT_TERMS:] * seen[:, None]
            light += np.linalg.solve(terms.T @ terms + np.diag(0.1 / LIGHT_SPREAD**2), terms.T @ (rows.errors * seen))

    def step(self, outline: bool, log_greys: Sequence[NDArray[np.float32]] = ()) -> None:
        normal, gradient = np.zeros((self.size, self.size)), np.zeros(self.size)

        def add(rows: Residuals, columns: NDArray[np.intp]) -> None:
            columns = columns[: rows.slopes.shape[1]]
            normal[np.ix_(columns, columns)] += rows.slopes.T @ rows.slopes
            gradient[columns] += rows.errors @ rows.slopes

        for guess, light, columns in zip(self.guesses, self.lights, self.columns, strict=True):
            add(self._prior(guess, light), columns)
            add(guess.mark_rows(), columns)
            if outline:
                add(guess.outline_rows(), columns)
        if log_greys:
            add(self._pixels(log_greys), np.arange(self.size))

        change, count = -np.linalg.solve(normal, gradient), self.model.weight_count
        for k, (guess, columns) in enumerate(zip(self.guesses, self.columns, strict=True)):
            weights, freedoms, light = np.split(change[columns], [count, count + FREEDOMS])
            self.guesses[k] = PhotoFit(
                self.model, guess.face_crop, guess.viewpoint.moved(freedoms), guess.weights + weights
            )
            self.lights[k] += light

    def _prior(self, guess: PhotoFit, light: NDArray[np.float64]) -> Residuals:
        """Each photo carries its share of the identity's prior. The viewpoint's only keeps its steps small."""
        scales = np.r_[np.ones(len(guess.weights)), np.full(FREEDOMS - 1, 1.0), 1 / NEARNESS_SPREAD, 1 / LIGHT_SPREAD]
        scales[: self.model.identity_count] /= np.sqrt(len(self.guesses))
        values = np.r_[guess.weights, np.zeros(FREEDOMS - 1), guess.viewpoint.nearness - USUAL_NEARNESS, light]
        return Residuals(values * scales, np.diag(scales))

    def _pixels(self, log_greys: Sequence[NDArray[np.float32]]) -> Residuals:
        """A spot's own albedo is unknown but the same in every photo, so what the photos share is mostly taken out."""
        spots = len(self.model.log_albedo)
        table, trust = (
            np.zeros((len(self.guesses), spots, self.size + 1), np.float32),
            np.empty((len(self.guesses), spots)),
        )
        for k, (guess, log_grey) in enumerate(zip(self.guesses, log_greys, strict=True)):
            rows, trust[k] = guess.pixel_rows(log_grey, self.lights[k])
            table[k][:, self.columns[k]], table[k, :, -1] = rows.slopes, rows.errors
        spread = np.hypot(self.model.albedo_spread, ALBEDO_NOISE)
        trust *= cauchy(table[..., -1] / np.hypot(spread, PIXEL_NOISE), 2.0) / PIXEL_NOISE
        total = (trust**2).sum(0) + 1e-9
        shared = (1 - 1 / np.sqrt(1 + total * spread**2)) / total
        table -= np.einsum("vs,vsc->sc", (trust**2 * shared).astype(np.float32), table)
        table *= (PIXEL_WEIGHT * trust).astype(np.float32)[..., None]
        seen = table[trust > 0]
        return Residuals(seen[:, -1], seen[:, :-1])
