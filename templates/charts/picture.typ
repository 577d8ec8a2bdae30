// Follows paint.typ. One picture alone on a page of its size, for a PNG or a vector file.
#set document(title: data.picture.description, date: none)
#set text(lang: data.language)
#set page(width: data.picture.width * 1pt, height: data.picture.height * 1pt, margin: 0pt, fill: white)
#paint(data.picture, 1pt)
