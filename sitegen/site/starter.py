"""The files of a new publication."""

import json
import re
from pathlib import Path

from sitegen.config import schemas
from sitegen.config.publication import RESULTS

# An installed sitegen keeps its templates inside the package, and a checkout beside it. They are found here without
# importing the pages, which would load pandas.
PACKAGE = Path(__file__).parent.parent
TEMPLATES = (PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent) / "templates"
STARTER = TEMPLATES / "starter"
FILES = {
    "mkdocs.yml": "mkdocs.yml",
    "content/index.md": "index.md",
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
}
WORKFLOW = {".github/workflows/site.yml": "workflow.yml"}
CHECKLIST = {".github/pull_request_template.md": "checklist.md"}


def start(root: Path, *, github: bool, source: str) -> dict[str, bool]:
    """Says of each file whether it was written, or kept. `source` is where the workflow installs sitegen from."""
    title = re.sub(r"[\W_]+", " ", root.resolve().name).strip()
    blanks = {"NAME": json.dumps(title[:1].upper() + title[1:] or "Benchmarks", ensure_ascii=False), "SOURCE": source}
    # Readers can install only from a public address.
    public = source.startswith(("git+https://", "https://")) and "#" not in source and "@" not in source.split("/")[2]
    blanks["INSTALL"] = f"install_from: {source}" if public else "# install_from: git+https://HOST/PATH/sitegen.git@TAG"
    texts = {
        name: re.sub(r"%([A-Z]+)%", lambda blank: blanks[blank[1]], (STARTER / file).read_text(encoding="utf-8"))
        for name, file in (FILES | (WORKFLOW | CHECKLIST if github else {})).items()
    }
    texts |= {f".schemas/{name}.json": schemas.text(name) for name in schemas.SHAPES}
    (root / RESULTS).mkdir(parents=True, exist_ok=True)
    return {name: _create(root / name, text) for name, text in texts.items()}


def _create(path: Path, text: str) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(text.encode())
    except FileExistsError:
        return False
    return True
