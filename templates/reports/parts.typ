// The parts of a report or a brief. It follows charts/paint.typ, which gives `data`, `paint` and `logo`.
#let ink = rgb("#1b1f24")
#let soft = rgb("#505862")
#let hair = rgb("#dfe1dd")
#let raised = rgb("#f2f3f0")
#let accent = rgb(data.colours.accent)
#let warn = rgb("#7a4200")
#let warn-paper = rgb("#fdf1d8")
#let (paper-width, paper-height, side) = (210mm, 297mm, 20mm)
#let measure-width = paper-width - 2 * side

#let small(body, fill: soft) = text(size: 7.8pt, weight: "regular", fill: fill, body)

// A block that is kept whole must fit on a page, so a long one may break.
#let long(texts, most) = texts.map(each => each.len()).sum(default: 0) > most

#let exhibit(part) = {
  heading(level: part.level, part.title)
  if part.about != "" { block(sticky: true, above: 0pt, below: 4pt, text(size: 9pt, fill: soft, part.about)) }
  for (number, picture) in part.pictures.enumerate() {
    let is-last = number + 1 == part.pictures.len()
    block(sticky: is-last and part.note != "", above: 6pt, below: 2pt, paint(picture, measure-width / picture.width))
  }
  if part.note != "" { block(above: 4pt, par(leading: 4pt, small(part.note))) }
}

#let bullets(items) = list(marker: text(fill: accent, "•"), spacing: 7pt, tight: false, ..items)

#let draw(part) = {
  let kind = part.kind
  if kind == "title" {
    if data.logo != "" { block(below: 8pt, logo(147, 22)) }
    block(below: 10pt, text(weight: "semibold", fill: accent, part.kicker))
    heading(level: 1, text(size: if part.text.len() > 60 { 17pt } else { 27pt }, part.text))
    if part.standfirst != "" { block(below: 10pt, text(size: 1.15em, fill: soft, part.standfirst)) }
    block(width: 100%, stroke: (bottom: 0.6pt + ink), inset: (bottom: 9pt), text(size: 9pt, fill: soft, part.byline))
  } else if kind == "score" {
    block(above: 14pt, below: 11pt, grid(
      columns: 2, gutter: 12pt, align: horizon,
      text(size: 38pt, weight: "semibold", fill: accent, part.figure),
      text(fill: soft, part.about.join(linebreak())),
    ))
  } else if kind == "heading" {
    heading(level: part.level, part.text)
  } else if kind == "break" {
    pagebreak(weak: true)
  } else if kind == "text" {
    par(part.text)
  } else if kind == "list" {
    bullets(part.items)
  } else if kind == "notice" {
    block(stroke: (left: 2pt + warn), outset: (left: -1pt), inset: (left: 10pt, y: 2pt), text(size: 0.94em, strong(part.label) + " " + part.text))
  } else if kind == "quote" {
    block(width: 100%, fill: raised, inset: 9pt, breakable: long((part.text,), 1500), text(size: 0.96em, part.text))
  } else if kind == "formula" {
    block(width: 100%, fill: raised, inset: 9pt, breakable: false, part.text)
  } else if kind == "link" {
    par(part.label + " " + if part.absolute { link(part.address, text(fill: accent, part.address)) } else { part.address })
  } else if kind == "facts" {
    set text(size: 0.96em)
    // A short list stays on one page, and only a very long entry runs over two.
    let lengths = part.items.map(((name, value)) => calc.max(3 * name.len(), value.len()) + 100)
    set table.cell(breakable: calc.max(..lengths) > 2000)
    block(breakable: lengths.sum() > 1300, table(
      columns: (1fr, 3.2fr), inset: (left: 0pt, right: 8pt, y: 5pt), stroke: (_, y) => if y > 0 { (top: 0.5pt + hair) },
      ..part.items.map(((name, value)) => (strong(name), value)).flatten(),
    ))
  } else if kind == "columns" {
    block(above: 14pt, breakable: long(part.columns.flatten(), 1500), grid(
      columns: (1fr, 1fr), gutter: 20pt,
      ..part.columns.map(((name, items)) => heading(level: part.level, name) + bullets(items)),
    ))
  } else if kind == "exhibit" {
    exhibit(part)
  }
}

#let page-top = if data.banner != "" {
  let (paper, colour) = if data.warning { (warn-paper, warn) } else { (raised, ink) }
  block(width: 100%, fill: paper, inset: (x: 7pt, y: 5.5pt), text(size: 8.5pt, weight: "semibold", fill: colour, data.banner))
}

#let page-foot = block(width: 100%, stroke: (top: 0.5pt + hair), inset: (top: 7pt), {
  set text(size: 7.5pt, fill: soft)
  set par(leading: 4pt)
  strong(data.help) + " " + data.helplines + linebreak() + data.advice + linebreak() + data.source
  h(1fr) + box(width: 40pt, align(right, context counter(page).display("1 / 1", both: true)))
})

// `body` is given the height that a page has left for it.
#let pages(size, body) = {
  set document(title: data.title, author: data.author, description: data.description, date: none)
  set text(font: sans, size: size, fill: ink, lang: data.language, number-width: "tabular")
  set par(leading: 0.6em, spacing: 1.05em)
  set strong(delta: 200)
  show heading: set text(font: serif, weight: "semibold")
  show heading.where(level: 1): set block(above: 0pt, below: 12pt)
  show heading.where(level: 2): set text(size: size * 1.35)
  show heading.where(level: 2): set block(above: 20pt, below: 8pt)
  show heading.where(level: 3): set text(size: size * 1.1)
  show heading.where(level: 3): set block(above: 14pt, below: 7pt)
  context {
    let gap = 14pt
    let (above, below) = (page-top, page-foot).map(part => measure(part, width: measure-width).height + gap)
    let margin = (x: side, top: calc.max(above + 11mm, 20mm), bottom: below + 11mm)
    // Screen readers skip running heads and feet, so the first page has them as part of its content.
    let running(part) = context if here().page() > 1 { part }
    set page(
      width: paper-width, height: paper-height, margin: margin,
      header: running(page-top), header-ascent: gap, footer: running(page-foot), footer-descent: gap,
    )
    place(top, dy: -above, page-top)
    place(bottom, dy: below, page-foot)
    body(paper-height - margin.top - margin.bottom)
  }
}
