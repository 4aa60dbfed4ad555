"""Timing several calls fairly, and printing the results."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence

CALLS_IN_A_ROW = 3


def median_milliseconds(
    calls: Mapping[str, Callable[[], object]], rounds: int = 3
) -> dict[str, float]:
    """Times the calls in turns, so that a busy moment of the machine slows them all alike."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            call()  # warms the caches and the threads
            for _ in range(CALLS_IN_A_ROW):
                start = time.perf_counter()
                call()
                times[name].append(1e3 * (time.perf_counter() - start))
    return {name: statistics.median(values) for name, values in times.items()}


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Prints Markdown, with the first column flush left and the others flush right."""
    widths = [max(len(row[i]) for row in [header, *rows]) for i in range(len(header))]
    rule = ["-" * width for width in widths]
    for row in [header, rule, *rows]:
        cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        print("|", " | ".join(cells), "|")
