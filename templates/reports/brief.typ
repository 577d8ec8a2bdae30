// Follows parts.typ. A brief takes as many pages as it needs.
#pages(9.5pt, _ => for part in data.parts { draw(part) })
