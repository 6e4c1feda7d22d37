"""The lessons share one form, and what they say of one another is there."""

import re
from pathlib import Path

import pytest

from course_kit.checks import all_tasks

ROOT = Path(__file__).parents[2]
LESSONS = sorted(path.stem for path in ROOT.glob("solutions/*.py"))
every_lesson = pytest.mark.parametrize("name", LESSONS)


def read(name):
    """Return a file's text, with a notebook's prose unwrapped."""
    return re.sub(r"\n# +(?!%%)", " ", (ROOT / name).read_text(encoding="utf-8"))


@every_lesson
def test_a_lecture_has_the_usual_parts_in_order_and_leads_on(name):
    parts = ["By the end you can", "*About ", "**Predict.**", "**Try.**", "<b>Explain.</b>"]
    parts += ["## Quiz", "## Recap", "## Sources and further reading", "**The code**"]
    parts += ["**Practise:**", f"(../exercises/{name}.ipynb)"]
    parts += [f"({after}.ipynb)" for after in LESSONS[LESSONS.index(name) + 1 :][:1]]
    assert re.search(".*".join(map(re.escape, parts)), read(f"lectures/{name}.py"), re.DOTALL)


@every_lesson
def test_a_sheet_opens_with_its_lecture_its_times_and_the_rules_of_the_checks(name):
    opening = read(f"solutions/{name}.py").partition("\n\n")[0]
    assert f"After [lecture {name[:2]}](../lectures/{name}.ipynb), you will" in opening
    assert re.search(r"Allow about \d+ minutes for the main tasks, \d+ for the harder", opening)
    assert "each `...` with your answer" in opening and "must not change them" in opening
    assert f'hint("{int(name[:2])}.1")' in opening


@every_lesson
def test_each_task_starts_a_cell_and_each_worked_answer_is_announced(name):
    sheet = read(f"solutions/{name}.py")
    headed = re.findall(r"\[markdown\] ## Task (\d+\.\d+) · ", sheet)
    assert headed == [task.id for task in all_tasks(int(name[:2]))]
    assert sheet.count('"solution-only"]') == sheet.count('"solution-only"] **Solution.**')


@every_lesson
def test_a_task_that_is_mentioned_exists(name):
    pages = [f"lectures/{name}.py", f"solutions/{name}.py", f"docs/teaching/{name}.md"]
    text = " ".join(map(read, pages))
    mentioned = re.findall(r"(?:[Tt]asks? |\n\| )(\d+\.\d+)\b", text)
    assert set() < set(mentioned) <= {task.id for task in all_tasks()}


@every_lesson
def test_a_teaching_page_covers_the_starred_task(name):
    [starred] = re.findall(r"## Task (\S+) · ★", read(f"solutions/{name}.py"))
    assert f"| {starred} ★ |" in read(f"docs/teaching/{name}.md")
