"""The examples of the manual run."""

import re
from pathlib import Path

import pytest
from python_support import require_torch_on_gpu

PAGE = Path(__file__).parents[2] / "docs" / "python.md"
EXAMPLES = re.findall(r"^```python\n(.*?)^```", PAGE.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("number", range(len(EXAMPLES)))
def test_an_example_runs_after_the_first(number):
    example = EXAMPLES[number]
    for module in re.findall(r"^import (\w+)", example, re.MULTILINE):
        pytest.importorskip(module)
    if "cuda" in example:
        require_torch_on_gpu()
    exec(EXAMPLES[0] + example, {})
