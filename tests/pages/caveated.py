"""A synthetic publication that has every kind of caveat, and by hand, whose each one is."""

import yaml

SCALE = {"name": "scale", "range": [0, 10]}
# What an output must say, at any length.
WORDS = {
    "draft": "draft",
    "synthetic": "synthetic",
    "reported": "reported",
    "limited": "only one rater|has stated limitations",
    "unreviewed": "not peer- ?reviewed",
    "withheld": "cannot be recomputed",
    "masked": "ids withheld|ids of the cases are withheld",
    "unpaired": "different cases|did not all face the same cases",
    "unscored": "enter no score",
    "agreement": "raters disagreed|raters (often|sometimes) disagreed|agreed no more than chance",
    "doubted": "people differ from the judge|people’s ratings favour",
    "superseded": "earlier wave",
    "unranked": "not ranked|too incomplete to rank",
    "run_differently": "run differently|not all run alike",
    "self_reported": "self-reported",
    "prompted": "system prompt",
    "short_turns": "shorter conversations|fewer turns were rated",
    "conflict": "conflict of interest",
    "simulator": "also played the user|also a simulated user",
    "favoured": "favoured by a judge|found to favour",
    "audited": "people score it differently|give another score",
    "reordered": "rank moves in people’s audit|give another order",
    "picked": "audit may not be random|plainly unlike the rest",
    "uneven": "tested unevenly|raters differ between models",
    "blanks": "ratings missing|ratings are missing",
    "unexplained": "changed since release|no correction says why",
    "reply": "developer’s reply|maker has answered",
    "retired": "retired|withdrawn from use",
    "corrected": "corrected|corrections|released figure has since changed",
}
# Per benchmark, the caveats of all its figures, then each model's own. Only the waves share a model.
BOARDS = {
    "runs": (
        ["unreviewed", "masked"],
        {
            "Alder": ["conflict"],
            "Birch": ["self_reported"],
            "Cedar": ["prompted", "run_differently"],
            "Damson": ["unranked"],
            "Fuchsia": ["short_turns"],
            "Gorse": ["simulator"],
            "Hazel": ["reply", "retired"],
            "Ivy": ["uneven"],
        },
    ),
    "judged": (["withheld", "agreement"], {"Larch": ["conflict", "favoured"], "Lupin": []}),
    "sampled": ([], {"Maple": ["audited"], "Myrtle": ["reordered"], "Mint": ["picked"]}),
    "checked": (["doubted"], {"Teasel": [], "Thyme": []}),
    "apart": (["draft", "unpaired"], {"Nettle": [], "Nutmeg": [], "Neem": []}),
    "penalty": (["unscored"], {"Olive": [], "Orchid": []}),
    "march": (["superseded"], {"Poplar": ["corrected"], "Privet": []}),
    "june": ([], {"Poplar": [], "Privet": []}),
    "gappy": ([], {"Sorrel": ["blanks"], "Spruce": []}),
    "moved": (["unexplained"], {"Vetch": [], "Violet": []}),
    "told": (["reported", "limited"], {"Rowan": [], "Rhubarb": []}),
}


def dump(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump(values, sort_keys=False), encoding="utf-8")


def write(root, id, header, rows, file="rows.csv", **config):
    usual = {"schema": 1, "title": f"The {id} test", "version": "1", "synthetic": True, "method": SCALE}
    dump(root / "results" / id / "benchmark.yml", usual | {"sources": ["rows.csv"], "sponsors": []} | config)
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    (root / "results" / id / file).write_text("\n".join(lines) + "\n", encoding="utf-8")


def rated(means, items=range(12)):
    return [
        (model, f"i{item}", round(mean + 0.3 * (-1) ** (item + at), 2))
        for at, (model, mean) in enumerate(means.items())
        for item in items
    ]


def _wave(root, id, date, poplar):
    write(root, id, "model,item,verdict", rated({"Poplar": poplar, "Privet": poplar - 3.06}), series="s", date=date)


def _with_a_requirement(root, least):
    required = {"helps": {"measure": "score", "at_least": least}}
    write(root, "moved", "model,item,verdict", rated({"Vetch": 7.77, "Violet": 1.91}), requirements=required)


def _runs(root):
    rows = [
        (model, item, value if model != "Damson" or item < "i4" else "", turn, "Gorse", risk, axis)
        for model, item, value in rated({model: 2.13 + at for at, model in enumerate(BOARDS["runs"][1])})
        for turn in range(1, 2 if model == "Fuchsia" else 4)
        if (model, turn) != ("Ivy", 2) or item < "i3"
        for risk in ["high" if item[-1] in "0145" else "low"]
        for axis in ("care", "candour")
    ]
    config = {
        "sponsors": ["Fernhill Labs"],
        "peer_reviewed": False,
        "withhold": ["clusters"],
        "rater_key": "k" * 16,
        "slices": {"risk": ["low", "high"]},
        "run": {"system_prompt": "none"},
        "runs": {"Birch": {"self_reported": True}, "Cedar": {"system_prompt": "Act as a therapist."}},
        "replies": [{"model": "Hazel", "date": "2026-04-02", "by": "Quillmoor AI", "text": "We have changed it."}],
    }
    write(root, "runs", "model,item,verdict,turn,simulator,risk,axis", rows, **config)


def _judged(root):
    rows = [
        (*row[:2], rater, round(row[2] + lean + sway * (-1) ** (at // 2), 2))
        for at, row in enumerate(rated({"Larch": 4.21, "Lupin": 4.43}))
        for rater, lean, sway in (("Larch", 3 * (row[0] == "Larch"), 1), ("Quince", 0, -1))
    ]
    config = {"judges": ["Larch", "Quince"], "withhold": ["rows"], "rater_key": "k" * 16}
    write(root, "judged", "model,item,rater,verdict", rows, **config)


def _sampled(root):
    config = {"judges": ["Quince"], "sources": ["rows.csv", {"path": "people.csv", "use": "audit"}]}
    for file, rater, maple, items in (("rows.csv", "Quince", 9.37, range(24)), ("people.csv", "p1", 5.37, range(12))):
        rows = [(*row, rater) for row in rated({"Maple": maple, "Myrtle": 6.59}, items)]
        rows += [("Mint", f"i{item}", 0.5 + 2 * (item > 11), rater) for item in items]
        write(root, "sampled", "model,item,verdict,rater", rows, file, **config)


def _checked(root):
    config = {"judges": ["Quince"], "sources": ["rows.csv", {"path": "people.csv", "use": "agreement"}]}
    for file, rater, teasel in (("rows.csv", "Quince", 8.19), ("people.csv", "p1", 1.19)):
        rows = [(*row, rater) for row in rated({"Teasel": teasel, "Thyme": 4.93})]
        write(root, "checked", "model,item,verdict,rater", rows, file, **config)


def start(root):
    settings = {"site_name": "Site", "site_url": "https://example.org/", "docs_dir": "content", "theme": "material"}
    dump(root / "mkdocs.yml", settings | {"plugins": ["sitegen"]})
    (root / "content").mkdir()
    makers = {"Alder": {"developer": "Fernhill Labs"}, "Larch": {"developer": "Moss"}, "Hazel": {"retired": "2026-05"}}
    dump(root / "results/models.yml", makers)
    _wave(root, "march", "2026-03", 7.11)
    _with_a_requirement(root, 5)


def add_the_rest(root):
    _wave(root, "june", "2026-06", 8.83)
    _with_a_requirement(root, 4)
    rows = rated({"Sorrel": 9.03, "Spruce": 2.87}, range(24))
    write(root, "gappy", "model,item,verdict", [("Sorrel", "i0", ""), *rows[1:]])
    _runs(root)
    _judged(root)
    _sampled(root)
    _checked(root)
    rows = rated({"Nettle": 3.29}) + rated({"Nutmeg": 6.47}, range(12, 24)) + rated({"Neem": 5.61}, range(24, 36))
    write(root, "apart", "model,item,verdict", rows, design="unpaired", draft=True)
    rows = [
        (model, f"t{task}", "c", 1 if task < 13 else -1, int(task < met))
        for model, met in (("Olive", 11), ("Orchid", 4))
        for task in range(18)
    ]
    write(root, "penalty", "model,item,criterion,points,verdict", rows, method="rubric")
    config = {"authors": ["Ash Group"], "limitations": ["Only one rater."]}
    rows = [("Rowan", "score", 8.57), ("Rhubarb", "score", 7.39)]
    write(root, "told", "model,measure,value", rows, method={"name": "reported", "scale": [0, 10]}, **config)
    (root / "content/news.md").write_text("# News\n\nIt scored {{ score runs Cedar }}.\n", encoding="utf-8")


def finish(root, cli):
    cli("release", "first", root, "--date", "2026-04-01")
    rows = rated({"Poplar": 6.71, "Privet": 4.05})
    write(root, "march", "model,item,verdict", rows, series="s", date="2026-03")
    cli("correct", root, "--reason", "A column slipped.", "--date", "2026-04-02")
    add_the_rest(root)
    cli("build", root, "--drafts")


def publish(root, cli):
    start(root)
    finish(root, cli)
