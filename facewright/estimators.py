"""What the scikit-learn estimators take: their data, and the values of their parameters."""

from facewright.train.components.combiners import Mean, Product, Stacked, Sum, Svm, Vote
from facewright.train.components.component import Component
from facewright.train.components.features import Gradients, Grey, LightProof
from facewright.train.components.machines import LinearSvm, PolynomialSvm, Ridge
from facewright.train.components.windows import Windows
from facewright.train.detection.pyramid import Pyramid
from facewright.train.detection.refinement.marked import Marked

__all__ = [
    "Component",
    "Gradients",
    "Grey",
    "LightProof",
    "LinearSvm",
    "Marked",
    "Mean",
    "PolynomialSvm",
    "Product",
    "Pyramid",
    "Ridge",
    "Stacked",
    "Sum",
    "Svm",
    "Vote",
    "Windows",
]
