"""results/models.yml: one entry per model, however the sources spell it."""

import re
import unicodedata
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, RootModel, field_validator, model_validator

from sitegen.config import yamlfile
from sitegen.config.fields import Date, Link, Name, Names, Text, refuse

FILE = "models.yml"
ONE_MODEL_OR_TWO = (
    "If they are one model, give one an entry in models.yml, with the other under its 'aliases'. "
    "If they are two, give each an entry, with a 'name' that tells them apart."
)
LEGAL_FORM = re.compile(r"[\s,]+(inc|incorporated|llc|ltd|limited|pbc|plc|corp|corporation|gmbh|sas)\.?$")


class Model(BaseModel):
    """Any further key is shown on the model's page as it stands."""

    model_config = ConfigDict(extra="allow", frozen=True, use_attribute_docstrings=True, defer_build=True)

    name: Name | None = None
    developer: Name | None = None
    aliases: Names = []
    """Other spellings in result files. Each gets a page that redirects."""
    released: Date | None = None
    retired: Date | None = None
    """When the model was withdrawn from use. Its results stay, marked."""
    url: Link | None = None
    description: Text | None = None


_undescribed = cache(Model)


class Models(RootModel[dict[Name, Model]]):
    model_config = ConfigDict(defer_build=True)

    @field_validator("root", mode="before")
    @classmethod
    def _bare_ids(cls, entries: Any) -> Any:
        return {key: entry or {} for key, entry in entries.items()} if isinstance(entries, dict) else entries

    @model_validator(mode="after")
    def _one_owner(self) -> Self:
        """Two ids may differ in letter case alone, since each has an entry to say so. An alias may not."""
        for key, model in self.root.items():
            for alias in model.aliases:
                others = [owner for owner in self._owners[alias.casefold()] if owner != key]
                if others:
                    cause = f"{alias!r} names both {others[0]!r} and {key!r}."
                    raise refuse("one name, two models", cause, "Keep it under one of them.", key)
        return self

    @cached_property
    def _owners(self) -> dict[str, list[str]]:
        """The ids that each spelling stands for, whatever its letter case."""
        owners: dict[str, list[str]] = {}
        for key, model in self.root.items():
            for spelling in {name.casefold() for name in (key, *model.aliases)}:
                owners.setdefault(spelling, []).append(key)
        return owners

    @property
    def makers(self) -> dict[str, str]:
        """Each id's developer, where that is known."""
        return {key: model.developer for key, model in self.root.items() if model.developer}

    def resolve(self, spelling: str) -> str:
        """The id behind an id or alias in any letter case; a spelling that fits none, or two, is its own id."""
        owners = self._owners.get(spelling.casefold(), [])
        return owners[0] if len(owners) == 1 else spelling

    def get(self, spelling: str) -> Model:
        return self.root.get(self.resolve(spelling)) or _undescribed()

    def name(self, spelling: str) -> str:
        return self.get(spelling).name or self.resolve(spelling)


def company(name: str) -> str:
    """Case, punctuation and legal form do not make another company."""
    return re.sub(r"[\W_]+", "", LEGAL_FORM.sub("", name.casefold())) or name


def is_same(developer: str | None, *names: str | None) -> bool:
    return developer is not None and any(name and company(name) == company(developer) for name in names)


def likeness_of(name: str) -> str:
    """Alike for ids that differ only in letter case, punctuation or the host that they came from."""
    return re.sub(r"[\W_]+", "", as_read(name).rpartition("/")[2]) or name


def as_read(name: str) -> str:
    """Alike for two names that a reader would take for one."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return " ".join("".join(letter for letter in letters if unicodedata.category(letter) != "Cf").split())


def load(results: Path) -> Models:
    path = results / FILE
    return yamlfile.load(Models, path, results, f"{results.name}/{FILE}") if path.exists() else Models({})
