"""Draws the error-against-time plots of docs/performance.md from its tables. Needs Matplotlib."""

# ruff: noqa: RUF001

from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).parents[1] / "docs"

# For each section: its picture, the column of the error, and those of the times.
PLOTS = {
    "Optical flow": ("flow.png", "Fl", ["H100, 1920×1080, ms", "One core, ms a pair"]),
    "Stereo": ("stereo.png", "Bad-2", ["H100, 1920×1080, 256, ms", "One core, ms a pair"]),
}


def first_table(section: str) -> list[dict[str, str]]:
    text = (DOCS / "performance.md").read_text().partition(f"## {section}\n")[2]
    lines = text[text.index("\n|") + 1 :].partition("\n\n")[0].splitlines()
    header, _, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def draw(axes: plt.Axes, rows: list[dict[str, str]], error: str, time: str) -> None:
    for row in (row for row in rows if row[time]):
        name, point = row["Method"], (float(row[time]), float(row[error]))
        is_preset = name.startswith("`") and name.endswith("`")
        axes.plot(*point, "o", color="tab:blue" if is_preset else "tab:gray")
        axes.annotate(name.replace("`", ""), point, (5, 3), textcoords="offset points", size=8)
    axes.set(xscale="log", xlabel=time, ylabel=f"{error}, %")
    low, high = axes.get_xlim()
    axes.set_xlim(low, high * (high / low) ** 0.45)  # room for the last name
    axes.margins(y=0.1)
    axes.grid(alpha=0.3)


def main() -> None:
    for section, (name, error, times) in PLOTS.items():
        figure, panels = plt.subplots(1, len(times), figsize=(10, 3.6), layout="constrained")
        for axes, time in zip(panels, times, strict=True):
            draw(axes, first_table(section), error, time)
        figure.savefig(DOCS / "images" / name, dpi=100)


if __name__ == "__main__":
    main()
