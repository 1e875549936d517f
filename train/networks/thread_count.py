"""How many threads a training step should use on a machine that may be busy."""

import math
from dataclasses import dataclass, field

_TRIAL_STEPS = 3  # on one thread, at the start; the first of them also sets up kernels
_SLOW = 1.5  # times the step of one thread
_SLOW_STEPS = 2  # in a row; a single one may be a hiccup
_RETRY = 20  # times as long as those slow steps took, so that trying all threads again costs a twentieth of the time


@dataclass
class ThreadCount:
    """Halves the threads while they are far slower than one thread, and tries all of them again now and then.

    PyTorch's threads wait for each other by spinning. If another program takes the core of one, the others spin through
    its whole time slice, and a step takes several times as long as it would on one thread.

    Attributes:
        most: The threads to use on an idle machine.
        current: The threads to use for the next step.
    """

    most: int
    current: int = field(default=1, init=False)
    _steps: int = 0
    _one_thread_s: float = math.inf
    _slow_s: list[float] = field(default_factory=list)
    _until_retry_s: float = 0.0

    def update(self, seconds: float) -> None:
        """Take note that a step took so many `seconds`, and choose the threads for the next."""
        self._steps += 1
        self._until_retry_s -= seconds
        if self.current == 1:
            self._one_thread_s = min(self._one_thread_s, seconds)
        is_slow = self.current > 1 and seconds > _SLOW * self._one_thread_s
        self._slow_s = [*self._slow_s, seconds] if is_slow else []
        if len(self._slow_s) == _SLOW_STEPS:
            self.current //= 2
            self._until_retry_s = max(self._until_retry_s, 0) + _RETRY * sum(self._slow_s)
            self._slow_s = []
        elif self._until_retry_s <= 0 and self._steps >= _TRIAL_STEPS:
            self.current = self.most
