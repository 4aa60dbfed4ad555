"""What the reusable objects of all operations share."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ._cache import Cache
from ._devices import requested_gpu
from ._settings import Table, Value


class Timing(NamedTuple):
    """How long one stage took on one level of the pyramid, where level 0 is the full size."""

    stage: str
    level: int
    milliseconds: float


class Estimator:
    """Holds an operation's arguments, and a worker for each thread and place that uses it.

    A subclass's constructor takes `preset`, and then `arguments` and `settings` as keywords.
    """

    def __init__(
        self, table: Table, preset: str, settings: Mapping[str, Value], **arguments: object
    ) -> None:
        if arguments.get("device") is not None:
            requested_gpu(arguments["device"])
        self._options = table.resolve(preset, settings)
        self._settings = table.values(self._options)
        self._preset = preset
        self._keywords: dict[str, Any] = {**settings, **arguments}
        self._cache = Cache()

    @property
    def settings(self) -> dict[str, Value]:
        """The value of every setting: the preset's, with the changes asked for."""
        return dict(self._settings)

    @property
    def timings(self) -> list[Timing]:
        """The stages of this thread's last call, in the order run. Empty without `timing`."""
        return [Timing(*row) for last in self._workers()[-1:] for row in last.timings]

    @property
    def workspace_bytes(self) -> int:
        """The working memory held for this thread, over all the devices and streams it used."""
        return sum(worker.workspace_bytes for worker in self._workers())

    def _workers(self) -> list[Any]:
        """Lists the workers, the latest used last."""
        return self._cache.workers()

    def __reduce__(self) -> tuple[Callable[[], "Estimator"], tuple[()]]:
        subclass: Callable[..., Estimator] = type(self)
        return functools.partial(subclass, self._preset, **self._keywords), ()

    def __repr__(self) -> str:
        keywords = "".join(f", {name}={value!r}" for name, value in self._keywords.items())
        return f"{type(self).__name__}({self._preset!r}{keywords})"
