"""A demo's moving artists, inline in a page, look like matplotlib's own SVG of them."""

import base64
import io

import numpy as np
import pytest
from matplotlib.backends.backend_svg import RendererSVG
from PIL import Image, ImageFilter

from course_kit.demos import all_demos, svg
from course_kit.demos.first_slider import FirstSliderDemo
from course_kit.demos.live import CSS
from course_kit.demos.readout import Readout
from course_kit.demos.transformations import TransformationDemo

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def page(lab):
    return lab.page


def pixels(page, picture, height):
    size = f"width: 960px; height: {100 * height}px"
    frame = f'<div class="course-picture" style="{size}"><div>{picture}</div></div>'
    page.set_content(f'<style>{CSS}</style><div class="course-demo">{frame}</div>')
    shot = Image.open(io.BytesIO(page.locator(".course-picture").screenshot())).convert("RGB")
    return np.asarray(shot.filter(ImageFilter.BoxBlur(1)), dtype=int)


class Medley(FirstSliderDemo):
    """What no demo of ours moves, but a new one might."""

    def draw(self, figure, scene):
        ax = figure.subplots()
        ax.set(xlim=(0, 1), ylim=(0, 1))
        heap = ax.scatter([0.1, 0.11, 0.12, 1], [0.5, 0.5, 0.55, 1], s=1500, alpha=0.5)
        ring = ax.plot([0.4], [0], "s", markersize=50, markerfacecolor="none", markeredgewidth=6)
        halves = ax.plot([0.55, 0.7], [0.3, 0.6], "^--", markersize=40, fillstyle="left")
        bar = ax.bar(0.85, 0.5, 0.1, hatch="x")
        return {"all": [heap, *ring, *halves, *bar, ax.text(0.3, 0.8, "a <b> & c", size=20)]}

    def update(self, artists, threshold):
        return Readout()


KINDS = [kind for kind in all_demos() if kind is not TransformationDemo] + [Medley]


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_the_page_shows_what_matplotlib_would_draw(page, kind, monkeypatch):
    demo = kind()
    ours = pixels(page, demo.overlay.get_state()["value"], demo.height)
    monkeypatch.setattr(svg, "_Renderer", RendererSVG)
    demo.set()
    file = base64.b64encode(demo.overlay.value).decode()
    theirs = pixels(page, f'<img src="data:image/svg+xml;base64,{file}">', demo.height)
    assert theirs.min() < 200
    assert np.abs(ours - theirs).max() <= 32  # Edges are smoothed a little differently.
