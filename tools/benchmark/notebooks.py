"""Each lecture's time from a cold kernel, against the released lecture 04, and its peak memory."""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from course_kit.notebooks import formats, layout
from course_kit.notebooks.execution import execute
from tools import release
from tools.benchmark.measure import Row

MAX_RATIO, MAX_MEGABYTES = 3, 500
GALLERY = release.ROOT / "lectures/demos.py"
TURNS = 7


def run() -> Iterator[Row]:
    """Run every lecture and solution once. The gallery takes turns with the release's lecture."""
    units, galleries = [], []
    with tempfile.TemporaryDirectory() as folder:
        release.unpack(Path(folder))
        for _ in range(TURNS):
            with patch.dict(os.environ, PYTHONPATH=folder):
                units.append(_run_all(Path(folder, "lectures/04_separation.py"))[0])
            galleries.append(_run_all(GALLERY))
    unit = statistics.median(units)
    yield Row("The released lecture 04", f"{unit:.1f} s")
    for source in layout.find_sources(release.ROOT):
        elapsed, peak = statistics.median_low(galleries) if source == GALLERY else _run_all(source)
        yield Row(
            f"`{source.parent.name}/{source.stem}`",
            f"{elapsed / unit:.1f}× ({elapsed:.1f} s), {peak:.0f} MB",
            f"≤ {MAX_RATIO}×, {MAX_MEGABYTES} MB",
            elapsed <= MAX_RATIO * unit and peak <= MAX_MEGABYTES,
        )


def _run_all(source: Path) -> tuple[float, float]:
    """Return the seconds that a notebook takes, and the most megabytes that its kernel holds."""
    start, peak = time.perf_counter(), 0.0
    kernels: list[psutil.Process] = []
    with ThreadPoolExecutor() as thread:
        running = thread.submit(execute, formats.read_source(source), source.parent)
        while not running.done():
            with suppress(psutil.Error):
                # Listing the machine's processes again and again would slow the kernel down.
                kernels = kernels or psutil.Process().children()
                for kernel in kernels:
                    peak = max(peak, kernel.memory_info().rss / 1e6)
            time.sleep(0.02)
    running.result()
    return time.perf_counter() - start, peak
