"""`check --find` sees a text however a file spells it."""

import gzip
import html
import io
import json
import zipfile
from urllib.parse import quote

import typst

from sitegen.site.find_text import Search

SECRET = 'Zoë O\'Brien-Quist & "kin"'


def test_a_text_is_found_in_every_spelling_and_nowhere_else():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", html.escape(SECRET))
    narrow = f"#set page(width: 3cm, margin: 2mm)\n#text({json.dumps('Rated by ' + SECRET, ensure_ascii=False)})"
    holding = {
        "upper.txt": SECRET.upper().encode(),
        "wrapped.txt": SECRET.replace(" ", "\n  ").encode("utf-16"),
        "page.html": html.escape(SECRET).encode(),
        "marked.html": '<p>Zoë <em>O’Brien</em>-Quist &amp; \u2068"kin"\u2069</p>'.encode(),
        "cut.svg": "<svg><text><tspan>By Zoë O'Bri</tspan>\n<tspan>en-Qui…</tspan></text></svg>".encode(),
        "link.html": quote(SECRET).encode(),
        "data.json": json.dumps(SECRET).encode(),
        "rows.csv.gz": gzip.compress(SECRET.replace('"', '""').encode()),
        "book.xlsx": packed.getvalue(),
        "report.pdf": typst.compile(narrow.encode()),
        "plain.csv": SECRET.replace("ë", "e").replace(" ", "_").encode(),
        "address.html": b'<a href="models/dr-zoe-o-brien-quist-kin-1a2b3c4d/">',
        f"{SECRET}.png": b"\x89PNG",
    }
    others = {
        "other.svg": "<svg><text>Zoë O'Brien-Quill…</text></svg>".encode(),
        "other.txt": b"Zoe",
        "other.pdf": typst.compile(b"Nobody"),
        "cut.gz": holding["rows.csv.gz"][:20],
    }
    found, unread = Search(SECRET).among(holding | others)
    assert found == sorted(holding) and [problem.file for problem in unread] == ["cut.gz"]


def test_a_text_is_cut_out_with_its_accents_and_the_rest_keeps_its_own():
    assert Search("Jose Nunez").replaced("Gracias, JOSÉ  Núñez y Zoë.", "[x]") == "Gracias, [x] y Zoë."
    assert Search("김민준").replaced("By 김민준.", "[x]") == "By [x]."
    assert Search("Strauß").replaced("By Strauß.", "[x]") == "[x]"
