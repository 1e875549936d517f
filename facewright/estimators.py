"""What the scikit-learn estimators take: their data, and the values of their parameters."""

from facewright.models.cascade.pyramid import Pyramid
from facewright.models.cascade.refinement.marked import Marked
from facewright.models.components.combiners import Mean, Product, Sum, Vote
from facewright.models.components.component import Component
from facewright.models.components.features import Gradients, Grey, LightProof
from facewright.models.components.windows import Windows
from facewright.train.components.combiners import Stacked, Svm
from facewright.train.components.machines import LinearSvm, PolynomialSvm, Ridge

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
