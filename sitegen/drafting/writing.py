"""Writes a new benchmark's draft as commented YAML."""

from typing import Any

from sitegen.drafting.editing import block

HEADING = """\
# yaml-language-server: $schema=../../.schemas/benchmark.json
# A draft by 'sitegen add'. Check it, then run 'sitegen check'.
"""
# Each of these keys starts a paragraph, under its comment.
COMMENTS = {
    "method": "How the ratings become a score.",
    "codebook": "What each code means. It is published.",
    "sources": "Which files to read. In each pair, sitegen's name comes first, and then the file's.",
    "slices": "Results are broken down by these. List the levels to put them in order.",
    "realism": "Ratings of how lifelike the simulated user was.",
    "runs": "How each model was run. A system prompt stands here as a digest; write it out to publish it.",
    "judges": "The raters that are AI models. Every other rater gets a pseudonym.",
    "sponsors": "Who paid.",
    "hide_ids": "The ids of conversations and personas are published as hashes. Delete this line to show them.",
    "private_files": "The result files and rater.key stay out of git, so back them up. Git takes .text-free/ instead.",
}
# What to add by hand, for each key that the draft lacks.
EXAMPLES = {
    "summary": "What the benchmark measures, in a sentence.",
    "date": "2026-03  # when the models were run",
    "sponsors": "[]  # who paid; an empty list declares that nobody did",
    "judges": "[]  # the AI models that rated; an empty list declares that there were none",
    "limitations": "[]  # what the results cannot show, the gravest first",
}


def text(values: dict[str, Any]) -> str:
    paragraphs = [HEADING]
    for key, value in values.items():
        if key in COMMENTS:
            paragraphs.append(f"\n# {COMMENTS[key]}\n")
        paragraphs.append(block({key: value}))
    paragraphs.append("\n# Fill these in if you can.\n")
    paragraphs += [f"# {key}: {example}\n" for key, example in EXAMPLES.items() if key not in values]
    return "".join(paragraphs)
