"""Plots as PNG: Moodle serves SVG as a download, and Canvas strips it."""

from statdrill.problem import Plot
from statdrill.render.plot_svg import WIDTH, svg

_PAGE = (
    "#set page(width: auto, height: auto, margin: 0pt)\n"
    f"#image(bytes(sys.inputs.svg), width: {WIDTH}pt)"
).encode()
_PIXELS_PER_INCH = 72
"""One pixel a point. Half as many again would make a Moodle file 60% larger."""


def png(plot: Plot) -> bytes:
    """The plot as a picture. Threads may call this at once."""
    from statdrill.render.pdf.engine import compiler

    picture = compiler(system=True).compile(
        _PAGE, format="png", ppi=_PIXELS_PER_INCH, sys_inputs={"svg": svg(plot)}
    )
    assert isinstance(picture, bytes)
    return picture
