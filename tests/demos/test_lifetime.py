"""A demo spares the collector only in a notebook. tests/browser sees that a rerun frees it."""

import gc

from course_kit.demos import lifetime
from course_kit.demos.first_slider import FirstSliderDemo


def test_only_a_notebook_sets_live_objects_aside(monkeypatch):
    before = gc.get_freeze_count()
    FirstSliderDemo()
    assert gc.get_freeze_count() <= before
    monkeypatch.setattr(lifetime, "get_ipython", object)
    try:
        figure = FirstSliderDemo().scenes[None].figure
        assert not any(thing is figure for thing in gc.get_objects())
    finally:
        gc.unfreeze()
