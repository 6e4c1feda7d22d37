import re

import pytest

from course_kit.cli import main
from course_kit.grading import marking
from course_kit.notebooks import layout, workspace
from tests.grading.students import ALL, ALL_BUT_ONE, NAME, cells_of, position, save, with_roc


def test_a_new_workspace_is_not_run_at_all(inbox, capsys, monkeypatch):
    workspace.update(inbox, layout.material())
    monkeypatch.setattr(marking, "Supervisor", None)
    assert main(["status", str(inbox)]) == 0
    *sheets, _, total = capsys.readouterr().out.splitlines()
    assert len(sheets) == 1 + len(list(inbox.glob("exercises/*.ipynb")))
    assert all(line.endswith("not started") for line in sheets)
    assert total.startswith("0 of ")


@pytest.mark.parametrize("name", ["04_separation-new.ipynb", f"update2-{NAME}"])
def test_status_lists_the_tasks_of_the_workspace_it_is_run_in(inbox, capsys, monkeypatch, name):
    workspace.update(inbox, layout.material())
    first = cells_of("lectures", "00_start_here.ipynb")
    answer = "def acceptance_rate(scores, threshold): return np.mean(scores >= threshold)"
    first[position(first, "def acceptance_rate")]["source"] = answer
    save(inbox / "lectures/00_start_here.ipynb", first)
    save(inbox / "exercises" / name, with_roc("def roc_points(s, y): pass"))
    monkeypatch.chdir(inbox / "exercises")
    assert main(["status"]) == 0
    printed = capsys.readouterr()
    assert not printed.err  # The progress bar is for a terminal only.
    shown = re.sub(r"\s+", " ", printed.out)
    assert "0.1 correct" in shown
    assert f"{ALL_BUT_ONE} of {ALL} pass, in exercises/{name}" in shown
    assert re.search(r"4\.2 not yet .* Is a `return` missing\?.* 4\.3 correct", shown)
    assert "4.6 written" in shown
    assert re.search(rf" {ALL} of \d+ checked tasks pass", shown)


def test_a_damaged_sheet_is_named(inbox, capsys):
    workspace.update(inbox, layout.material())
    (inbox / "exercises" / NAME).write_text("<<<<<<< HEAD")
    assert main(["status", str(inbox), "--sheet", "04"]) == 0
    assert f"exercises/{NAME} is not a notebook" in capsys.readouterr().out


def test_without_a_workspace_status_says_what_to_do(inbox, capsys):
    assert main(["status"]) == main(["status", str(inbox)]) == 1
    assert capsys.readouterr().err.count("name your") == 2
