"""The Python examples of the manual run, and its links lead somewhere."""

import contextlib
import re
from pathlib import Path

import pytest
from python_support import require_torch_on_gpu
from ray_support import local_ray

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
EXAMPLES = {
    page: re.findall(r"^```python\n(.*?)^```", path.read_text(), re.DOTALL | re.MULTILINE)
    for page, path in PAGES.items()
}
CASES = [(page, number) for page, found in EXAMPLES.items() for number in range(len(found))]


@pytest.mark.parametrize(("page", "number"), CASES)
def test_an_example_runs_after_its_pages_first(page, number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "".join(EXAMPLES[page][index] for index in sorted({0, number}))
    for module in re.findall(r"^(?:import|from) ([\w.]+)", code, re.MULTILINE):
        pytest.importorskip(module.removeprefix("pixelpair."))  # pixelpair.torch needs torch
    if re.search(r"\"cuda\b|\.cuda\b", code):
        require_torch_on_gpu()
    with local_ray() if "pixelpair.ray" in code else contextlib.nullcontext():
        exec(code, {})


def prose(path):
    return re.sub(r"^```.*?^```", "", path.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose(PAGES[page])):
        target = PAGES[page].parent / (name or page)
        assert target.exists()
        assert not anchor or anchor in anchors(target)
