// Paints a picture that sitegen has laid out. All text arrives as JSON strings, which Typst prints and never evaluates.
#let data = json(bytes(sys.inputs.data))
#let sans = "Source Sans Pro"
#let serif = ("Source Serif Pro", sans)

#let logo(width, height) = {
  let size = "width='" + str(width) + "' height='" + str(height) + "'"
  let svg = "<svg xmlns='http://www.w3.org/2000/svg' " + size + "><image " + size + " preserveAspectRatio='xMinYMid meet' href='" + data.logo + "'/></svg>"
  image(bytes(svg), format: "svg", width: width * 1pt, alt: "logo")
}

// `unit` is the length of one of the picture's pixels.
#let paint(picture, unit) = figure(alt: picture.description, block(width: picture.width * unit, height: picture.height * unit, {
  set text(font: sans, top-edge: "baseline", bottom-edge: "baseline", number-width: "tabular", dir: ltr)
  let at(x, y, body) = place(top + left, dx: x * unit, dy: y * unit, body)
  if picture.logo != none { at(..picture.logo.slice(0, 2), logo(..picture.logo.slice(2, 4))) }
  for (x, y, width, height, colour, opacity) in picture.boxes {
    at(x, y, rect(width: width * unit, height: height * unit, fill: rgb(colour).transparentize(100% - opacity * 100%)))
  }
  for (x, y, to-x, to-y, colour, thickness, pitch) in picture.strokes {
    let dots = if pitch > 0 { (cap: "round", dash: (0.01 * unit, (pitch - 0.01) * unit)) }
    at(x, y, line(end: ((to-x - x) * unit, (to-y - y) * unit), stroke: (paint: rgb(colour), thickness: thickness * unit) + dots))
  }
  for (x, y, radius, colour, hollow) in picture.circles {
    let look = if hollow { (fill: white, stroke: 1.5 * unit + rgb(colour)) } else { (fill: rgb(colour)) }
    at(x - radius, y - radius, circle(radius: radius * unit, ..look))
  }
  for (x, y, words, size, colour, face, anchor) in picture.labels {
    let look = (regular: (:), bold: (weight: "semibold"), italic: (style: "italic"), serif: (font: serif, weight: "semibold"))
    let (side, shift) = (start: (left, 0), middle: (center, 0.5), end: (right, 1)).at(anchor)
    place(top + side, dx: (x - shift * picture.width) * unit, dy: y * unit, text(size: size * unit, fill: rgb(colour), ..look.at(face), words))
  }
}))
