"""Writes a draft as commented YAML."""

import secrets

from sitegen.config.models import Models
from sitegen.drafting.editing import block, flow
from sitegen.drafting.proposal import Proposal
from sitegen.errors import printable

SCHEMA_LINE = "# yaml-language-server: $schema=../../.schemas/benchmark.json"
OF_SOURCES = {
    "columns": "ours: theirs",
    "axes": "ours: theirs, a column or key per axis",
    "models": "ours: theirs, a column per model",
    "set": "the same for every row",
    "join": "a second file that supplies more columns",
    "cluster": "what was sampled independently; intervals rest on it",
    "use": "score, or agreement for a second opinion",
}
OF_METHODS = {"harmful": "the labels that count towards the harm rate", "better": "higher or lower"}


def _people(proposal: Proposal, models: Models) -> list[str]:
    judges = sorted(set(map(models.resolve, proposal.judges)))
    lines = ["", "# Until these are filled in, pages say 'not declared'. An empty list declares that there were none."]
    lines += ["# sponsors: []", f"judges: {flow(judges)}" if judges else "# judges: []"]
    if proposal.needs_key:
        lines += [
            "",
            "# Raters' names and private ids are hashed with this key. Keep it private, and keep it the same.",
        ]
        lines.append(f'rater_key: "{secrets.token_hex(16)}"')
    return lines


def runs(proposal: Proposal, models: Models) -> dict[str, dict[str, str]]:
    return {
        models.resolve(model): {
            key: "\n".join(map(printable, text.expandtabs().splitlines())) for key, text in run.items()
        }
        for model, run in proposal.runs.items()
    }


def _runs(proposal: Proposal, models: Models) -> list[str]:
    if not (each := list((by_model := runs(proposal, models)).values())):
        return []
    shared = len(each) == len(proposal.models) and all(run == each[0] for run in each)
    comment = "# How the models were run. It is published: remove a system prompt that is private."
    return ["", comment, *block({"run": each[0]} if shared else {"runs": by_model})]


def text(title: str, proposal: Proposal, models: Models) -> str:
    lines = [SCHEMA_LINE, "# A draft by 'sitegen add'. Confirm it, replace each \"?\", then run 'sitegen check'."]
    lines += ["schema: 1", f"title: {flow(title)}", 'version: "1"  # of the items and the rubric']
    lines += ["# summary: What the benchmark measures, in a sentence."]
    lines += [
        (f"date: {flow(proposal.date)}" if proposal.date else "# date: 2026-03") + "  # when the models were run",
        "",
    ]
    lines += [f"# {printable(proposal.guess.doubt)}"] if proposal.guess.doubt else []
    lines += [*block({"method": proposal.guess.method}, comments=OF_METHODS), "", "sources:"]
    for source in proposal.sources:
        first, *rest = block(source, "    ", OF_SOURCES)
        lines += ["  - " + first.lstrip(), *rest]
    if proposal.slices:
        comments = {"slices": "breakdowns; list the levels to put them in order"}
        lines += ["", *block({"slices": proposal.slices}, comments=comments)]
    if proposal.realism:
        lines += [
            "",
            *block({"realism": proposal.realism}, comments={"realism": "how lifelike the simulated user was"}),
        ]
    return "\n".join([*lines, *_runs(proposal, models), *_people(proposal, models), ""])
