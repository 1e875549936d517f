"""Analysis by synthesis: one shape for all photos, and a viewpoint, an expression and a light for each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facewright.synth.fitting.face_crop import FaceCrop
from facewright.synth.fitting.model import face_model
from facewright.synth.fitting.terms import LIGHT_TERMS, PhotoFit, Residuals, cauchy_weights
from facewright.synth.fitting.viewpoint import INVERSE_DISTANCE_MEAN, INVERSE_DISTANCE_STD, VIEW_PARAMETERS, Viewpoint

KEYPOINT_STEPS, CONTOUR_STEPS = 4, 3
BLURS_M = (0.002, 0.002, 0.0012, 0.0012, 0.0008)  # one for each step that looks at the pixels
PIXEL_NOISE = 0.06  # in log brightness
ALBEDO_NOISE = 0.06  # how much more real skin varies from place to place than the built-in skins do
PIXEL_WEIGHT = 0.15  # neighbouring samples' errors are far from independent
LIGHT_STD = np.array([100, 2, 2, 2, 1, 1, 1, 1, 1])


def fit_shape(face_crops: Sequence[FaceCrop]) -> list[PhotoFit]:
    """Fit the `face_crops` of one person by Gauss-Newton steps: on the keypoints, then adding contour and pixels."""
    fit = _GaussNewton(face_crops)
    for step in range(KEYPOINT_STEPS + CONTOUR_STEPS):
        fit.step(contour=step >= KEYPOINT_STEPS)
    blurred = {blur: [face_crop.log_grey(blur) for face_crop in face_crops] for blur in set(BLURS_M)}
    fit.initialise_lights(blurred[BLURS_M[0]])
    for blur in BLURS_M:
        fit.step(contour=True, log_greys=blurred[blur])
    return fit.photo_fits


class _GaussNewton:
    """The unknowns are the identity's weights, and then each photo's expression, viewpoint and light."""

    def __init__(self, face_crops: Sequence[FaceCrop]) -> None:
        self.model = model = face_model()
        weights = np.zeros(model.weight_count)
        self.photo_fits = [
            PhotoFit(model, s, Viewpoint.initial(s, model.keypoints.mean[:14]), weights) for s in face_crops
        ]
        self.lights = np.zeros((len(face_crops), LIGHT_TERMS))
        shared, own = model.identity_count, model.weight_count - model.identity_count + VIEW_PARAMETERS + LIGHT_TERMS
        self.columns = [np.r_[:shared, shared + k * own : shared + (k + 1) * own] for k in range(len(face_crops))]
        self.size = shared + own * len(face_crops)

    def initialise_lights(self, log_greys: Sequence[NDArray[np.float32]]) -> None:
        for photo_fit, log_grey, light in zip(self.photo_fits, log_greys, self.lights, strict=True):
            residuals, visible = photo_fit.photometric_residuals(log_grey, light)
            terms = -residuals.jacobian[:, -LIGHT_TERMS:] * visible[:, None]
            light += np.linalg.solve(
                terms.T @ terms + np.diag(0.1 / LIGHT_STD**2), terms.T @ (residuals.errors * visible)
            )

    def step(self, contour: bool, log_greys: Sequence[NDArray[np.float32]] = ()) -> None:
        hessian, gradient = np.zeros((self.size, self.size)), np.zeros(self.size)

        def add(residuals: Residuals, columns: NDArray[np.intp]) -> None:
            columns = columns[: residuals.jacobian.shape[1]]
            hessian[np.ix_(columns, columns)] += residuals.jacobian.T @ residuals.jacobian
            gradient[columns] += residuals.errors @ residuals.jacobian

        for photo_fit, light, columns in zip(self.photo_fits, self.lights, self.columns, strict=True):
            add(self._prior(photo_fit, light), columns)
            add(photo_fit.keypoint_residuals(), columns)
            if contour:
                add(photo_fit.contour_residuals(), columns)
        if log_greys:
            add(self._photometric(log_greys), np.arange(self.size))

        change, count = -np.linalg.solve(hessian, gradient), self.model.weight_count
        for k, (photo_fit, columns) in enumerate(zip(self.photo_fits, self.columns, strict=True)):
            weights, view_step, light = np.split(change[columns], [count, count + VIEW_PARAMETERS])
            self.photo_fits[k] = PhotoFit(
                self.model, photo_fit.face_crop, photo_fit.viewpoint.moved(view_step), photo_fit.weights + weights
            )
            self.lights[k] += light

    def _prior(self, photo_fit: PhotoFit, light: NDArray[np.float64]) -> Residuals:
        """Each photo carries its share of the identity's prior. The viewpoint's only keeps its steps small."""
        scales = np.r_[
            np.ones(len(photo_fit.weights)), np.full(VIEW_PARAMETERS - 1, 1.0), 1 / INVERSE_DISTANCE_STD, 1 / LIGHT_STD
        ]
        scales[: self.model.identity_count] /= np.sqrt(len(self.photo_fits))
        values = np.r_[
            photo_fit.weights,
            np.zeros(VIEW_PARAMETERS - 1),
            photo_fit.viewpoint.inverse_distance - INVERSE_DISTANCE_MEAN,
            light,
        ]
        return Residuals(values * scales, np.diag(scales))

    def _photometric(self, log_greys: Sequence[NDArray[np.float32]]) -> Residuals:
        """A sample's albedo is unknown but the same in every photo, so the error that they share is mostly removed."""
        sample_count = len(self.model.log_albedo)
        system, confidence = (
            np.zeros((len(self.photo_fits), sample_count, self.size + 1), np.float32),
            np.empty((len(self.photo_fits), sample_count)),
        )
        for k, (photo_fit, log_grey) in enumerate(zip(self.photo_fits, log_greys, strict=True)):
            residuals, confidence[k] = photo_fit.photometric_residuals(log_grey, self.lights[k])
            system[k][:, self.columns[k]], system[k, :, -1] = residuals.jacobian, residuals.errors
        std = np.hypot(self.model.albedo_std, ALBEDO_NOISE)
        confidence *= cauchy_weights(system[..., -1] / np.hypot(std, PIXEL_NOISE), 2.0) / PIXEL_NOISE
        total = (confidence**2).sum(0) + 1e-9
        shared = (1 - 1 / np.sqrt(1 + total * std**2)) / total
        system -= np.einsum("vs,vsc->sc", (confidence**2 * shared).astype(np.float32), system)
        system *= (PIXEL_WEIGHT * confidence).astype(np.float32)[..., None]
        visible = system[confidence > 0]
        return Residuals(visible[:, -1], visible[:, :-1])
