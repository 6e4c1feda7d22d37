"""The artists that move as an SVG, and the widget that puts it into the page."""

import io
import re
from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from traitlets import Bytes

NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
STYLE_SHEET = re.compile(r"<style.*?</style>")
BEFORE_AN_ID = re.compile(r' id="|url\(#|href="#')


def svg_of(artists: Iterable[Artist], width: float, height: float) -> bytes:
    """Return the artists on a transparent canvas, whose size is in points."""
    file = io.StringIO()
    renderer = _Renderer(width, height, file, metadata=NO_METADATA)
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    return file.getvalue().encode("utf-8")


class _Renderer(RendererSVG):
    """Writes less than matplotlib: one element for a line's markers, one channel for grey."""

    _shapes = 0

    def draw_image(self, gc: Any, x: Any, y: Any, im: Any, transform: Any = None) -> None:
        is_grey = (im[..., 1:3] == im[..., :1]).all() and (im[..., 3] == 255).all()
        super().draw_image(gc, x, y, im[..., 0] if is_grey else im, transform)

    def draw_markers(
        self, gc: Any, shape: Any, scale: Any, path: Any, transform: Any, face: Any = None
    ) -> None:
        points = transform.transform(path.vertices)
        points = points[((points >= 0) & (points <= (self.width, self.height))).all(axis=1)]
        if not len(points):
            return
        self._shapes += 1
        name, pen = f"marker{self._shapes}", self.new_gc()

        # `draw_path` cuts off what is outside the canvas, so the shape is moved into its corner.
        centre = np.ceil(np.abs(scale.transform(shape.vertices)).max())
        pen.copy_properties(gc)
        pen.set_clip_rectangle(None)
        pen.set_clip_path(None)
        placed = {"refX": f"{centre:g}", "refY": f"{centre:g}", "markerUnits": "userSpaceOnUse"}
        self.writer.start("marker", placed, id=name, overflow="visible")
        self.draw_path(pen, shape, scale + Affine2D().translate(centre, self.height - centre), face)
        self.writer.end("marker")

        # An invisible line carries the marker on every vertex but its two ends, which are spares.
        carrier = Path(np.vstack([points[0], points, points[-1]]))
        carrier.should_simplify = False
        pen.copy_properties(gc)
        pen.set_linewidth(0)
        self.writer.start("g", {"marker-mid": f"url(#{name})"})
        self.draw_path(pen, carrier, Affine2D())
        self.writer.end("g")


def _as_part_of_a_page(svg: bytes, widget: widgets.Widget) -> str:
    """Give the ids a prefix and drop the style sheet, for both would count on the whole page."""
    text = svg.decode("utf-8")
    element = STYLE_SHEET.sub("", text[text.find("<svg") :])
    return BEFORE_AN_ID.sub(rf"\g<0>demo{id(widget)}-", element)


class _InlineSvg(widgets.HTML):
    value = Bytes().tag(sync=True, to_json=_as_part_of_a_page)


def viewer_for(artists: Iterable[Artist]) -> widgets.Widget:
    """Return a widget whose `value` is the `svg_of` these artists.

    Inline, it comes a frame sooner than as an image, which has to be loaded. But inline, Firefox
    shows a blank while it loads any photograph within.
    """
    has_photographs = any(isinstance(artist, AxesImage) for artist in artists)
    return widgets.Image(format="svg+xml") if has_photographs else _InlineSvg()
