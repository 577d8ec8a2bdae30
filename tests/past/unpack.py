"""The publication that sitegen 1 stored, after the one upgrade step that its template needs."""

import tarfile
from pathlib import Path

TEMPLATE = '<div data-model="{{ model }}" class="our-own"><p id="score">We give it <b>{{ score|figure }}</b></p></div>'


def publication_1(root: Path) -> None:
    with tarfile.open(Path(__file__).parent / "publication.tar.xz") as archive:
        archive.extractall(root, filter="data")
    (root / "templates/result.html").write_text(TEMPLATE, encoding="utf-8")
