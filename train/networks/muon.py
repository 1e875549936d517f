"""The optimiser of the networks' hidden layers. It imports PyTorch."""

from collections.abc import Iterable

import torch
from torch import Tensor

_NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # the quintic that pushes small singular values towards 1 fastest
_ITERATIONS = 4
_MOMENTUM = 0.9


class Muon(torch.optim.Optimizer):
    """Momentum that is orthogonalised before each step (Jordan and others, 2024). PyTorch's own takes no filters.

    Args:
        weights: Filters or matrices, with their outputs along the first axis.
        lr: The step's largest singular value.
        weight_decay: The share of a weight that a step of size 1 takes away.
        dtype: The precision in which steps are orthogonalised.
    """

    def __init__(self, weights: Iterable[Tensor], lr: float, weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})
        self.dtype = dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                direction = weight.grad.lerp_(momentum.lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM)
                step = _orthogonalized(_matrix(direction).to(self.dtype))
                _matrix(weight).mul_(1 - group["lr"] * group["weight_decay"]).sub_(step, alpha=group["lr"])


def _matrix(weight: Tensor) -> Tensor:
    """A view with a row for each output. Filters have their channels last in memory."""
    return weight.movedim(1, -1).view(len(weight), -1)


def _orthogonalized(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonalized(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
