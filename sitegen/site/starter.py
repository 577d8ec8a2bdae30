"""The files of a new publication."""

import json
import re
from pathlib import Path

from sitegen.config import schemas
from sitegen.config.publication import RESULTS
from sitegen.site import made_with, own_files

STARTER = made_with.TEMPLATES / "starter"
FILES = {
    "mkdocs.yml": "mkdocs.yml",
    "content/index.md": "index.md",
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
}
WORKFLOW = {".github/workflows/site.yml": "workflow.yml"}
CHECKLIST = {".github/pull_request_template.md": "checklist.md"}


def _blanks(root: Path, source: str) -> dict[str, str]:
    words = re.sub(r"[\W_]+", " ", root.resolve().name).strip()
    name = words[:1].upper() + words[1:] or "Benchmarks"
    install = "# install_from: git+https://HOST/PATH/sitegen.git@TAG"
    if made_with.is_public_source(source):
        install = f"install_from: {source}"
    return {"NAME": json.dumps(name, ensure_ascii=False), "SOURCE": source, "INSTALL": install}


def start(root: Path, *, github: bool, source: str) -> dict[str, bool]:
    """Says of each file whether it was written, or kept.

    `source` is where the workflow and readers install sitegen from. By default, it is where this one came from.
    """
    blanks = _blanks(root, source or made_with.own_source())
    texts = {}
    for name, file in (FILES | WORKFLOW | CHECKLIST if github else FILES).items():
        template = (STARTER / file).read_text(encoding="utf-8")
        texts[name] = re.sub(r"%([A-Z]+)%", lambda blank: blanks[blank[1]], template)
    texts |= {f".schemas/{name}.json": schemas.text(name) for name in schemas.SHAPES}
    (root / RESULTS).mkdir(parents=True, exist_ok=True)
    return {name: _create(root / name, text) for name, text in texts.items()}


def _create(path: Path, text: str) -> bool:
    if path.is_symlink() or path.exists():
        return False
    own_files.write_whole(path, text.encode())
    return True
