from typing import Callable


class Progress:
    """Counts work, and tells of each whole percent."""

    def __init__(self, report: Callable[[int], object] = lambda percent: None) -> None:
        self.total, self._done, self._told, self._report = 1, 0, -1, report

    def add(self, done: int = 1) -> None:
        self._done += done
        percent = min(99, 100 * self._done // max(1, self.total))
        if percent != self._told:
            self._told = percent
            self._report(percent)
