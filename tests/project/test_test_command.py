"""`python run.py test` goes red for each kind of fault in a notebook, and for nothing else."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import run
from course_kit.demos.first_slider import FirstSliderDemo
from course_kit.notebooks import formats, pairing
from course_kit.notebooks.widgets import drop_widgets
from tests.tiny_course import replace, write_built

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
CONFIGURATION = ["pyproject.toml", "conftest.py", "tests/nbval.cfg", "tests/project/test_drift.py"]
DRIFT = "tests/project/test_drift.py::test_built_files_match_their_source"
FAILURES = {
    "a changed printed number": "lectures/02_number.ipynb::Cell 0",
    "a .py out of step with its .ipynb": f"{DRIFT}[lectures/03_out_of_step.py]",
    "an unexecuted lecture": f"{DRIFT}[lectures/04_unexecuted.py]",
    "a stale sheet": f"{DRIFT}[solutions/01_tiny.py]",
    "a sheet that raises": "exercises/01_tiny.ipynb::Cell 0",
    "changed alt text": "lectures/05_pictures.ipynb::Cell 1",
    "a wrong number in a demo's readout": "lectures/06_demo.ipynb::Cell 1",
}


def add_pictures(lectures):
    """Store two pictures: one will come out with other pixels, and one with other alt text."""
    stored = '<img alt="A dot" src="data:image/png;base64,AAAA">'
    cells = []
    for count, html in enumerate([stored.replace("AAAA", "BBBB"), stored.replace("dot", "box")], 1):
        output = nbformat.v4.new_output("display_data", {"text/html": stored})
        code = f"display({{'text/html': {html!r}}}, raw=True)"
        cells.append(nbformat.v4.new_code_cell(code, execution_count=count, outputs=[output]))
    store(lectures / "05_pictures.py", cells)


def add_demos(lectures):
    """Store one demo twice. The second will come out with Blue's numbers for Orange."""
    data, _ = FirstSliderDemo()._repr_mimebundle_()
    right = "from course_kit.demos.first_slider import FirstSliderDemo\n\nFirstSliderDemo()"
    wrong = "d = FirstSliderDemo()\nd.scores['Orange'] = d.scores['Blue']\nd.set()\nd"
    cells = []
    for count, code in enumerate([right, wrong], 1):
        output = nbformat.v4.new_output("execute_result", data, execution_count=count)
        cells.append(nbformat.v4.new_code_cell(code, execution_count=count, outputs=[output]))
    store(lectures / "06_demo.py", cells)


def store(source, cells):
    notebook = formats.notebook_of(cells)
    source.write_bytes(formats.source_bytes(notebook))
    drop_widgets(notebook)
    pairing.stamp(notebook)
    source.with_suffix(".ipynb").write_bytes(formats.notebook_bytes(notebook))


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """Run the test command once, on a tiny course in which each fault has its own file."""
    root = write_built(tmp_path_factory.mktemp("course"))
    (root / "tests/project").mkdir(parents=True)
    for name in CONFIGURATION:
        shutil.copy(ROOT / name, root / name)
    lectures = root / "lectures"
    for name in ["02_number", "04_unexecuted"]:
        for suffix in [".py", ".ipynb"]:
            shutil.copy(lectures / f"01_tiny{suffix}", lectures / f"{name}{suffix}")
    for suffix in [".py", ".ipynb"]:
        (lectures / f"01_tiny{suffix}").rename(lectures / f"03_out_of_step{suffix}")

    replace(lectures / "02_number.ipynb", '"42\\n"', '"43\\n"')
    replace(lectures / "03_out_of_step.py", "6 * 7", "7 * 6")
    unexecuted = formats.read_source(lectures / "04_unexecuted.py")
    (lectures / "04_unexecuted.ipynb").write_bytes(formats.notebook_bytes(unexecuted))
    replace(root / "exercises/01_tiny.ipynb", "def double(x):", "if True:")
    add_pictures(lectures)
    add_demos(lectures)

    _, arguments = run.plan(["test", "-rfE", "--tb=no", "--color=no"])
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST")}
    return subprocess.run(
        [sys.executable, *arguments], cwd=root, env=environment, capture_output=True, text=True
    )


def failures(result):
    return set(re.findall(r"^(?:FAILED|ERROR) (.+?)(?: - .*)?$", result.stdout, re.MULTILINE))


@pytest.mark.parametrize("fault", FAILURES)
def test_it_goes_red_for(result, fault):
    assert result.returncode == 1
    assert FAILURES[fault] in failures(result), result.stdout


def test_everything_else_passes(result):
    assert failures(result) == set(FAILURES.values()), result.stdout
    # 13 code cells in all three folders, 6 sources and the search for leftover files.
    assert "7 failed, 13 passed" in result.stdout
