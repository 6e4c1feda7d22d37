"""Keep a demo out of the garbage collector's way, and free it when its cell runs again."""

import gc
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

# A widget lives as long as its kernel, unless it is closed.
# For each cell's id: the request that last ran it, and the demos which that run made.
_last_run: dict[str, tuple[str, list[Any]]] = {}


def replace_earlier_run(demo: Any) -> None:
    """Note that the running cell made `demo`, and close the demos of that cell's previous run."""
    shell = get_ipython()
    request = getattr(shell, "parent_header", None) or {}
    # Only an editor says which cell it runs. A script's demos all stay open.
    if not (cell := request.get("metadata", {}).get("cellId")):
        return
    run = request["header"]["msg_id"]
    if cell in _last_run and _last_run[cell][0] != run:
        _release(_last_run.pop(cell)[1], shell)
        gc.unfreeze()
        gc.collect()  # Figures are full of cycles.
    _last_run.setdefault(cell, (run, []))[1].append(demo)


def settle() -> None:
    """In a notebook, spare the collector what is alive now. It stalls a slider to search it all."""
    if get_ipython():
        gc.collect()
        gc.freeze()


def _release(demos: list[Any], shell: Any) -> None:
    for demo in demos:
        demo.close()
        # IPython keeps every cell's value, as Out[n] and as _n.
        results = shell.history_manager.output_hist
        for count in [count for count, value in results.items() if value is demo]:
            del results[count]
            shell.user_ns.pop(f"_{count}", None)
            shell.user_ns_hidden.pop(f"_{count}", None)


def close_widget(widget: widgets.Widget) -> None:
    """Close a widget with its children, and the layouts and styles, which are widgets too."""
    parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    widget.close()
    for part in [*getattr(widget, "children", ()), *parts]:
        close_widget(part)
