"""The SVG of what moves. tests/browser/test_overlay.py compares its pixels with matplotlib's."""

import base64
import io
import re

import ipywidgets as widgets
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from course_kit.demos.first_slider import FirstSliderDemo
from course_kit.demos.svg import svg_of
from course_kit.demos.transformations import TransformationDemo


def carried_points(x, y):
    svg = svg_of([Line2D(x, y, marker="o", linestyle="")], 100, 50).decode()
    carrier = re.search(r'<g marker-mid=.*?d="(.*?)"', svg, re.DOTALL)
    numbers = re.findall(r"[\d.]+", carrier[1]) if carrier else []
    return np.reshape(numbers, (-1, 2)).astype(float)[1:-1].tolist()


def test_every_point_on_the_canvas_gets_one_marker():
    assert carried_points([10], [20]) == [[10, 30]]
    assert carried_points([10, 10, np.nan, 500, 0], [20, 20, 5, 5, 0]) == [[10, 30]] * 2 + [[0, 50]]
    assert carried_points([np.nan], [np.inf]) == carried_points([], []) == []


def test_points_on_a_straight_line_are_not_simplified_away():
    assert len(carried_points(np.linspace(1, 99, 500), np.full(500, 7))) == 500


def test_in_a_page_two_copies_of_a_demo_share_no_id_and_bring_no_style_sheet():
    demos = FirstSliderDemo(), FirstSliderDemo()
    pages = [demo.overlay.get_state()["value"] for demo in demos]
    ids = [set(re.findall(r' id="(.*?)"', page)) for page in pages]
    assert not ids[0] & ids[1]
    for page, own in zip(pages, ids, strict=True):
        assert page.startswith("<svg") and "<style" not in page
        assert set() < set(re.findall(r"url\(#(.*?)\)", page)) <= own


def test_photographs_are_sent_as_an_image_so_that_they_do_not_blink():
    assert isinstance(TransformationDemo().overlay, widgets.Image)


@pytest.mark.parametrize(
    ("corner", "mode"),
    [((9, 9, 9, 255), "L"), ((9, 9, 10, 255), "RGBA"), ((9, 9, 9, 128), "RGBA")],
)
def test_only_an_opaque_grey_photograph_shrinks_to_one_channel(corner, mode):
    pixels = np.full((2, 3, 4), 255, dtype=np.uint8)
    pixels[0, 0] = corner
    photograph = Figure().subplots().imshow(pixels, interpolation="none")
    encoded = re.search(rb'base64,(.*?)"', svg_of([photograph], 640, 480), re.DOTALL)[1]
    sent = Image.open(io.BytesIO(base64.b64decode(encoded)))
    assert sent.mode == mode
    assert np.array_equal(sent.convert("RGBA"), pixels)
