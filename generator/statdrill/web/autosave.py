"""The server's half of saving as one types. `pages/site.js` is the browser's half."""

from collections.abc import Mapping
from datetime import datetime
from hashlib import sha256

from statdrill.problem import encode


def page_id(*identity: object) -> str:
    """The name under which a browser keeps a page's unsent edits. It gives away no secret."""
    return sha256(encode(identity)).hexdigest()[:32]


def reply(status: str, boxes: Mapping[str, str], now: datetime) -> dict[str, object]:
    """The answer to an autosave. `boxes` is what the page would show if it were loaded now."""
    return {"text": status, "boxes": dict(boxes), "now": 1000 * now.timestamp()}
