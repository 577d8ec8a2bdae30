"""Drafts entries of models.yml, so that no page shows a route such as openrouter/openai/gpt-4o-2024-11-20."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from sitegen.config import files, models, publication
from sitegen.config.models import Models
from sitegen.drafting import editing
from sitegen.drafting.questions import Interview
from sitegen.errors import listed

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


def is_model_name(name: str) -> bool:
    """Whether it looks like one: a family with a version, or a host's route."""
    return "@" not in name and bool(
        VERSIONED.search(name.casefold()) or re.fullmatch(r"[a-z][\w.-]+[/:][\w./:-]+", name)
    )


def _word(word: str) -> str:
    if word.casefold() in SPELLINGS or re.fullmatch(r"o\d", word):
        return SPELLINGS.get(word.casefold(), word)
    return word.upper() if re.fullmatch(r"[\d.]+[bm]", word) else word[0].upper() + word[1:]


def display_name(spelling: str) -> str:
    tail = spelling.rpartition("/")[2]
    day = DAY.search(tail)
    dated = f" ({'-'.join(day.groups())})" if day else ""
    tail = re.sub(rf"(?i)^({'|'.join(FAMILIES)})(?=\d)", r"\1-", DAY.sub("", tail))
    tail = re.sub(r"(?<=[-_]\d)[-_](?=\d(?:[-_]|$))", ".", tail)
    words = " ".join(map(_word, re.findall(r"[^-_\s]+", tail)))
    return (re.sub(r"^GPT ", "GPT-", words) + dated).strip() or spelling


def _developer(spelling: str) -> str:
    """A host's prefix alone is no evidence: openai/ also leads to any server that speaks its protocol."""
    *route, tail = spelling.casefold().split("/")
    found = FAMILY.match(tail)
    family = FAMILIES[found[1]] if found else ""
    if re.match(r"o\d\b", tail):
        family = "OpenAI"
    named = DEVELOPERS.get(route[-1]) if route else None
    return family if family == named or (CLOSED.match(tail) and not route) else ""


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.casefold()).strip("-")


def entries(known: Models, tested: Collection[str], helpers: Collection[str]) -> dict[str, tuple[str, dict[str, str]]]:
    """For each spelling that needs one: its id and what describes it. Two models of one board never get one id."""
    found = {}
    spellings = {name.casefold() for key, model in known.root.items() for name in (key, *model.aliases)}

    def short(name: str) -> str:
        return known.resolve(name if name.casefold() in spellings else _slug(display_name(name)))

    rivals = Counter(map(short, tested))
    for name in sorted({*tested, *helpers}):
        if name.casefold() in spellings or not short(name) or not ("/" in name or FAMILY.match(name.casefold())):
            continue
        about = {"name": display_name(name)}
        if _developer(name):
            about["developer"] = _developer(name)
        if name in tested and rivals[short(name)] > 1:
            found[name] = (
                name,
                about | {"name": f"{about['name']} ({name.partition('/')[0]})" if "/" in name else name},
            )
        else:
            found[name] = (short(name), about)
    return found


def _family(name: str) -> str:
    """The first word of a model's own name."""
    return next(iter(re.findall(r"[^\W\d_]{3,}", name.rpartition("/")[2].casefold())), name)


class Registry:
    """models.yml, and what `add` has to put in it. Outside a publication's results/ there is none."""

    def __init__(self, results: Path) -> None:
        self.path = results / models.FILE
        self.shown = f"{publication.RESULTS}/{models.FILE}"
        self.exists = results.absolute().name == publication.RESULTS
        self.known = models.load(results) if self.exists else Models({})
        self.before = files.read_text(self.path, results, self.shown) if self.exists and self.path.exists() else HEADER
        self.document = editing.Edited(self.before, self.shown)
        self.notes: list[str] = []
        self.questions: list[str] = []
        self._changed = False

    @property
    def changes(self) -> dict[Path, str]:
        return {self.path: self.document.text} if self._changed else {}

    def name(self, tested: Collection[str], helpers: Collection[str], keep: Collection[str] = ()) -> None:
        """Gives an entry to each model whose name is a host's route. The names under `keep` stay as they are."""
        new = {name: entry for name, entry in entries(self.known, tested, helpers).items() if name not in keep}
        if not new or not self.exists:
            return
        for spelling, (key, about) in new.items():
            if key not in self.document.values:
                self.document.put((key,), about)
            if key.casefold() != spelling.casefold():
                self.document.append((key, "aliases"), spelling)
        self._changed = True
        self.known = self.document.validate(Models)
        named = listed(f"{spelling} is {about['name']}" for spelling, (_, about) in new.items())
        self.notes.append(f"Named the models in {self.shown}. Check their names and developers: {named}.")

    def ask_makers(self, tested: Collection[str], judges: Collection[str], interview: Interview) -> None:
        """A judge that shares a maker with a tested model is a conflict, which an unknown maker would hide."""
        ids = sorted(set(map(self.known.resolve, tested)))
        for judge in sorted(set(map(self.known.resolve, judges)) - set(ids)) if self.exists else ():
            relatives = [model for model in ids if _family(model) == _family(judge)]
            if self.known.get(judge).developer or not relatives:
                continue
            relative = self.known.name(relatives[0])
            maker = self.known.get(relatives[0]).developer
            text = f"Who makes the judge {self.known.name(judge)}? Its name is like that of {relative}, which it rated."
            answer = interview.name(text, maker or f"The maker of {relative}")
            self.document.put((judge, "developer"), answer.written(answer.value))
            self.questions += filter(None, [answer.open_question])
            self._changed = True
            if not maker:
                text = f"Who makes {relative}?"
                own = interview.name(text, answer.value)
                for model in (model for model in relatives if not self.known.get(model).developer):
                    self.document.put((model, "developer"), own.written(own.value))
                self.questions += filter(None, [own.open_question])
