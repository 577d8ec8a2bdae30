// Follows parts.typ. Always two pages: `opening` starts the first and `closing` ends the second.
// Each of `sections` goes on the first page that has room, or is named as left out.
// One that is marked `late` is kept for the second page, under the others.
#let group(parts) = block(width: 100%, spacing: 0pt, for part in parts { draw(part) })
#let height(body) = measure(body, width: measure-width).height
#let between = 17pt

// What must be said is never cut. If even that overflows, the page is set smaller.
#let sheet(groups, used, room) = {
  let body = stack(spacing: between, ..groups)
  if used <= room { return block(height: room, breakable: false, body) }
  let factor = calc.sqrt(room / used)
  let wider = block(width: measure-width / factor, body)
  factor = calc.min(factor, room / measure(wider).height)
  block(height: room, breakable: false, place(scale(factor * 100%, origin: top + left, reflow: true, wider)))
}

#pages(9.5pt, room => context {
  let omitted(names) = small("Left out for space, and on the site: " + names.join(", ") + ".")
  let (opening, closing) = (group(data.opening), group(data.closing))
  let groups = ((opening,), ())
  let used = (height(opening), height(closing) + between + height(omitted(data.sections.map(section => section.name))))
  let (late, left-out) = ((), ())
  for section in data.sections {
    let body = group(section.parts)
    let needed = height(body) + between
    let at = (if section.late { (1,) } else { (0, 1) }).find(at => used.at(at) + needed <= room)
    if at == none { left-out.push(section.name) } else {
      if section.late { late.insert(0, body) } else { groups.at(at).push(body) }
      used.at(at) += needed
    }
  }
  groups.at(1) += late + (closing,)
  if left-out != () { groups.at(1).push(omitted(left-out)) }
  sheet(groups.at(0), used.at(0), room)
  pagebreak()
  sheet(groups.at(1), used.at(1), room)
})
