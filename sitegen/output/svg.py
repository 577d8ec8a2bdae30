"""Paints a picture's shapes and labels as SVG. A site has hundreds of thousands of them, too many for a template."""

from markupsafe import Markup, escape

from sitegen.output.picture import Label, Picture, Stroke
from sitegen.report.text import Figure, Words, exact


def _words(given: Words) -> str:
    """Figures keep their row."""
    pieces = []
    for leaf in [given] if isinstance(given, str) else given.leaves():
        if isinstance(leaf, Figure):
            shown = f'<tspan data-value="{exact(leaf.value)}" data-row="{leaf.ref}">{escape(leaf.shown)}</tspan>'
            pieces.append(shown + leaf.unit)
        else:
            pieces.append(str(escape(leaf)))
    return "".join(pieces)


def _label(label: Label) -> str:
    size, colour, face = label.type
    look = f'font-size="{size}" fill="{colour}"'
    look += "" if face == "regular" else f' class="{face}"'
    look += "" if label.anchor == "start" else f' text-anchor="{label.anchor}"'
    return f'<text x="{label.x:g}" y="{label.y:g}" {look}>{_words(label.words)}</text>'


def _stroke(stroke: Stroke) -> str:
    look = f'stroke="{stroke.colour}" stroke-width="{stroke.thickness:g}"'
    look += f' stroke-linecap="round" stroke-dasharray="0 {stroke.pitch:g}"' if stroke.pitch else ""
    return f'<path d="M{stroke.x:g} {stroke.y:g}L{stroke.to_x:g} {stroke.to_y:g}" {look}/>'


def svg_shapes(picture: Picture) -> Markup:
    shapes = [
        f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{colour}" fill-opacity="{opacity}"/>'
        for x, y, width, height, colour, opacity in picture.boxes
    ]
    shapes += map(_stroke, picture.strokes)
    for x, y, radius, colour, hollow in picture.circles:
        look = f'fill="#fff" stroke="{colour}" stroke-width="1.5"' if hollow else f'fill="{colour}"'
        shapes.append(f'<circle cx="{x:g}" cy="{y:g}" r="{radius}" {look}/>')
    return Markup("\n".join([*shapes, *map(_label, picture.labels)]))
