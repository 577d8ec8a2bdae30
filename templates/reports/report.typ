// Follows parts.typ.
#pages(10pt, _ => for part in data.parts { draw(part) })
