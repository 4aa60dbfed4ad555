"""Reuse of native contexts and of the workers, such as flow estimators, made from them.

A context and its workers serve one thread and one stream at a time. Each thread has its own, so
threads never wait for each other and a fork finds no lock held.
"""

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeVar

from ._devices import Place, describe
from ._native import Context

Worker = TypeVar("Worker")

CAPACITY = 8


class WorkerSource(Protocol):
    """Where a call gets its worker."""

    def get(
        self, place: Place, create: Callable[..., Worker], arguments: tuple[Hashable, ...]
    ) -> tuple[Context, Worker]:
        """Returns a context for `place`, and `create(context, *arguments)` or an earlier one."""


class _Contexts(threading.local):
    """One context for each place, so that all of a thread's workers share one thread pool."""

    def __init__(self) -> None:
        self._alive = weakref.WeakValueDictionary[Place, Context]()

    def get(self, place: Place) -> Context:
        context = self._alive[place] = self._alive.get(place) or Context(*place)
        return context


_contexts = _Contexts()


class Cache(threading.local):
    """The workers that the calling thread used last. A worker serves images of every size."""

    def __init__(self) -> None:
        self._entries = OrderedDict[Hashable, tuple[Context, Any]]()

    def get(
        self, place: Place, create: Callable[..., Worker], arguments: tuple[Hashable, ...]
    ) -> tuple[Context, Worker]:
        """Returns the context of `place`, and `create(context, *arguments)` or an earlier one."""
        key = (place, create, arguments)
        entry = self._entries.get(key)
        if entry is not None:
            self._entries.move_to_end(key)
            return entry

        context = _contexts.get(place)
        entry = self._entries[key] = (context, create(context, *arguments))
        if len(self._entries) > CAPACITY:
            self._entries.popitem(last=False)
        return entry

    def workers(self) -> list[Any]:
        """Lists the workers, the latest used last."""
        return [worker for _, worker in self._entries.values()]

    def clear(self) -> None:
        """Drops every worker."""
        self._entries.clear()


class Stateful:
    """One worker that keeps something between calls, whichever thread and stream they come from.

    Hold `lock` while it is in use.
    """

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.worker: Any = None
        self.started = False  # whether the worker has something to keep
        self._place: Place | None = None

    def get(
        self, place: Place, create: Callable[..., Worker], arguments: tuple[Hashable, ...]
    ) -> tuple[Context, Worker]:
        """Returns the worker, on the stream of `place`. Once started, it stays on its device."""
        gpu, stream, threads = place
        if self._place is None or (self._place != (gpu, 0, threads) and not self.started):
            context = Context(*place)
            self._context, self.worker = context, create(context, *arguments)
            self._place = gpu, 0, threads
        if self._place[0] != gpu:
            raise ValueError(
                f"the sequence is on {describe(self._place[0])}, but this call is on "
                f"{describe(gpu)}; reset() starts another"
            )
        self._context.set_stream(stream)
        return self._context, self.worker


# Serves the plain functions of every operation.
shared_cache = Cache()


def clear_cache() -> None:
    """Frees the working memory that plain functions, such as `flow`, keep for this thread."""
    shared_cache.clear()
