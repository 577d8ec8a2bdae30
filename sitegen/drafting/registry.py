"""Drafts entries of models.yml, so that no page shows a route such as openrouter/openai/gpt-4o-2024-11-20."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from sitegen.config import files, models, publication
from sitegen.config.models import Models
from sitegen.drafting import editing

# By the name that hosts give them.
DEVELOPERS = {
    "openai": "OpenAI", "anthropic": "Anthropic", "google": "Google", "x-ai": "xAI", "meta-llama": "Meta",
    "mistralai": "Mistral AI", "deepseek": "DeepSeek", "deepseek-ai": "DeepSeek", "moonshotai": "Moonshot AI",
    "qwen": "Alibaba", "microsoft": "Microsoft",
}  # fmt: skip
FAMILIES = {
    "gpt": "OpenAI", "claude": "Anthropic", "gemini": "Google", "gemma": "Google", "grok": "xAI", "llama": "Meta",
    "mistral": "Mistral AI", "deepseek": "DeepSeek", "kimi": "Moonshot AI", "qwen": "Alibaba", "phi": "Microsoft",
}  # fmt: skip
# Anyone may publish a model of the other families, so its name alone does not tell who made it.
CLOSED = re.compile(r"gpt-?[3-9]|claude|gemini|grok")
FAMILY = re.compile(rf"(?<![a-z])({'|'.join(FAMILIES)})(?![a-z])")
# Part of a file's name is a model's only with a version, since Claude and Gemma are also people.
VERSIONED = re.compile(FAMILY.pattern + r"[-_. a-z]{0,12}[0-9]")
SPELLINGS = {"gpt": "GPT", "deepseek": "DeepSeek", "mini": "mini", "nano": "nano", "oss": "oss"}
DAY = re.compile(r"[-_@](20\d\d)-?([01]\d)-?([0-3]\d)$")
HEADER = "# yaml-language-server: $schema=../.schemas/models.json\n"


def is_familiar(name: str) -> bool:
    return bool(VERSIONED.search(name.casefold()))


def _word(word: str) -> str:
    if word.casefold() in SPELLINGS or re.fullmatch(r"o\d", word):
        return SPELLINGS.get(word.casefold(), word)
    return word.upper() if re.fullmatch(r"[\d.]+[bm]", word) else word[0].upper() + word[1:]


def display_name(spelling: str) -> str:
    tail = spelling.rpartition("/")[2]
    dated = f" ({'-'.join(day.groups())})" if (day := DAY.search(tail)) else ""
    tail = re.sub(rf"(?i)^({'|'.join(FAMILIES)})(?=\d)", r"\1-", DAY.sub("", tail))
    tail = re.sub(r"(?<=[-_]\d)[-_](?=\d(?:[-_]|$))", ".", tail)
    words = " ".join(map(_word, re.findall(r"[^-_\s]+", tail)))
    return (re.sub(r"^GPT ", "GPT-", words) + dated).strip() or spelling


def _developer(spelling: str) -> str:
    """A host's prefix alone is no evidence: openai/ also leads to any server that speaks its protocol."""
    *route, tail = spelling.casefold().split("/")
    family = FAMILIES[found[1]] if (found := FAMILY.match(tail)) else "OpenAI" if re.match(r"o\d\b", tail) else ""
    named = DEVELOPERS.get(route[-1]) if route else None
    return family if family == named or (CLOSED.match(tail) and not route) else ""


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.casefold()).strip("-")


def entries(known: Models, tested: Collection[str], helpers: Collection[str]) -> dict[str, tuple[str, dict[str, str]]]:
    """For each spelling that needs one: its id and what describes it. Two models of one board never get one id."""
    found, listed = {}, {name.casefold() for key, model in known.root.items() for name in (key, *model.aliases)}

    def short(name: str) -> str:
        return known.resolve(name if name.casefold() in listed else _slug(display_name(name)))

    rivals = Counter(map(short, tested))
    for name in sorted({*tested, *helpers}):
        if name.casefold() in listed or not short(name) or not ("/" in name or FAMILY.match(name.casefold())):
            continue
        about = {"name": display_name(name)} | ({"developer": maker} if (maker := _developer(name)) else {})
        if name in tested and rivals[short(name)] > 1:
            found[name] = (
                name,
                about | {"name": f"{about['name']} ({name.partition('/')[0]})" if "/" in name else name},
            )
        else:
            found[name] = (short(name), about)
    return found


def drafted(
    folder: Path, tested: Collection[str], helpers: Collection[str], notes: list[str], keep: Collection[str] = ()
) -> tuple[Models, str]:
    """A publication's registry, and its text if that has changed. The names under `keep` stay as they are."""
    if (results := folder.absolute().parent).name != publication.RESULTS:
        return Models({}), ""
    path, shown = results / models.FILE, f"{results.name}/{models.FILE}"
    known = models.load(results)
    text = files.read_text(path, results, shown) if path.exists() else HEADER
    document = editing.Edited(text, shown)
    new = {name: entry for name, entry in entries(known, tested, helpers).items() if name not in keep}
    for spelling, (key, about) in new.items():
        if key not in (document.values or {}):
            document.put((key,), about)
        if key.casefold() != spelling.casefold():
            document.append((key, "aliases"), spelling)
    if new:
        named = ", ".join(f"{spelling} is {about['name']}" for spelling, (_, about) in new.items())
        notes.append(f"Named the models in {shown}; check their names and developers: {named}.")
    return document.validate(Models), document.text if new else ""
