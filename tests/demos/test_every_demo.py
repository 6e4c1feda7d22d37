"""What every demo must do. nbval runs a demo's cell, but never moves a control."""

from xml.etree import ElementTree

import pytest

from course_kit.demos import all_demos
from course_kit.demos.first_slider import FirstSliderDemo
from tools.sweep import sweep

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture(scope="module", params=all_demos(), ids=lambda kind: kind.__name__)
def demo(request):
    return request.param()


def test_it_offers_the_widget_and_a_picture(demo):
    data, metadata = demo._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} <= data.keys()
    assert len(metadata["image/png"]["alt"]) > 30
    assert data["text/plain"].startswith(f"{type(demo).__name__}: run this cell")


def test_no_setting_fails(demo):
    sweep(demo)
    assert ElementTree.fromstring(demo.overlay.value).tag.endswith("svg")


def test_every_control_changes_what_is_shown(demo):
    def shown(values):
        return demo.set(**values).html(), demo.overlay.value

    starts = [demo.defaults | dict(preset) for preset in [{}, *demo.presets.values()]]
    for name, control in demo.controls.items():
        tried = (control.values[0], control.values[len(control.values) // 2], control.values[-1])
        assert any(len({shown(start | {name: v}) for v in tried}) > 1 for start in starts), name


def test_presets_set_their_values_and_reset_restores_the_start(demo):
    start = demo.set(**demo.defaults).html(), demo.overlay.value
    assert demo.presets
    for name, values in demo.presets.items():
        demo.buttons[name].click()
        assert demo.values == pytest.approx(demo.defaults | dict(values))
    demo.buttons["Reset"].click()
    assert (demo.readout.html(), demo.overlay.value) == start


def test_presets_and_landmarks_are_values_that_the_controls_have(demo):
    for name, values in demo.landmarks.items():
        assert set(values) <= set(demo.controls[name].values), name
    for preset in ["Reset", *demo.presets]:
        demo.buttons[preset].click()
        for name, control in demo.controls.items():
            assert control.value in control.values, (preset, name)


def test_a_closed_demo_can_still_be_set_and_shown_as_a_picture():
    demo = FirstSliderDemo()
    demo.close()
    assert demo.set(threshold=0)["Blue", "accepted"] == 1
    assert demo._repr_mimebundle_()[0].keys() == {"image/png", "text/html", "text/plain"}


def test_the_sweep_finds_a_demo_that_raises_at_one_end_and_the_demo_says_so():
    class Fragile(FirstSliderDemo):
        def update(self, artists, threshold):
            return super().update(artists, threshold * (1 - threshold) / (1 - threshold))

    demo = Fragile()
    with pytest.raises(AssertionError, match="Fragile fails at {'threshold': 1.0}"):
        sweep(demo)
    assert "ZeroDivisionError" in demo.widget.children[-1].value
    demo.buttons["Reset"].click()
    assert "ZeroDivisionError" not in demo.widget.children[-1].value
