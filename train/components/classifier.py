"""The two-layer hierarchy as a scikit-learn estimator."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from facewright.models.components.combiners import Mean, Product, Sum, Vote
from facewright.models.components.windows import Windows
from facewright.train.components.fitter import HierarchyFitter
from facewright.train.components.svm import BACKGROUND


class ComponentClassifier(HierarchyFitter, ClassifierMixin, BaseEstimator):
    __doc__ = HierarchyFitter.__doc__

    def decision_function(self, X: Windows) -> NDArray[np.float32]:
        """The (N, K) scores of the windows `X`, in the order of `classes_`; (N,) for one class and background."""
        check_is_fitted(self)
        scores = self.hierarchy_.scores(self._maps(X.images, np.arange(len(X))), X.points)
        return scores[:, 0] if len(self.classes_) == 1 else scores

    def predict(self, X: Windows) -> NDArray[Any]:
        """The best class for each of the windows `X`, or the background if that class scores below 0.

        Votes and softmax outputs have no such boundary, so for them the mean output decides on the background.
        """
        scores = levels = self.decision_function(X).reshape(len(X), -1)
        best = scores.argmax(axis=1)
        if not self.has_background_:
            return self.classes_[best]
        if isinstance(self.hierarchy_.combiner, Vote | Product | Sum):
            maps = self._maps(X.images, np.arange(len(X)))
            levels = replace(self.hierarchy_, combiner=Mean()).scores(maps, X.points)
        return np.where(levels[np.arange(len(X)), best] < 0, BACKGROUND, self.classes_[best])
