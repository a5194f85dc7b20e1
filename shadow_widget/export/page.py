"""One HTML file that needs no network and no kernel."""

import base64
import html
import json
from pathlib import Path
from string import Template
from typing import Any

from ..link.connection import static


def page(frame: dict[str, Any], title: str) -> str:
    # Without Python, lights cannot be refitted and pixels cannot be traced.
    picture = {key: value for key, value in frame["picture"].items() if key != "panel"}
    picture |= {"handles": [], "menu": [name for name in picture["menu"] if name != "error" or name == picture["view"]]}
    if picture["view"] == "error":
        picture["notes"] = [*picture["notes"], "The marks and their shares are of the saved viewpoint only."]
    arrays = {name: base64.b64encode(array).decode() for name, array in frame["arrays"].items()}
    data = json.dumps({"code": static("widget.js"), "frame": {**frame, "arrays": arrays, "picture": picture}})
    template = Template(Path(__file__).with_name("page.html").read_text("utf-8"))
    # With no "<" left in it, nothing that a user wrote can end the script.
    return template.substitute(title=html.escape(title), css=static("widget.css"), data=data.replace("<", "\\u003c"))
