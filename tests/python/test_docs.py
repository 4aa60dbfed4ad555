"""The examples of the manual run."""

import re
from pathlib import Path

import pytest
from python_support import require_torch_on_gpu

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = {
    page: re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text(), re.DOTALL | re.MULTILINE)
    for page in ["python.md", "flow.md", "jpeg.md", "depth.md", "geometry.md", "scene.md"]
}
CASES = [(page, number) for page, found in EXAMPLES.items() for number in range(len(found))]


@pytest.mark.parametrize(("page", "number"), CASES)
def test_an_example_runs_after_its_pages_first(page, number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = EXAMPLES[page][number]
    for module in re.findall(r"^import (\w+)", example, re.MULTILINE):
        pytest.importorskip(module)
    if "cuda" in example:
        require_torch_on_gpu()
    exec(EXAMPLES[page][0] + example, {})
