// Sets two models side by side on each benchmark that both took. Every figure and verdict arrives already worded.
(() => {
  "use strict";
  const { all, element, figure, fill, filled, href, load } = sitegen;
  const root = document.getElementById("compare");
  const { boards, spellings, phrases, publisher } = JSON.parse(root.dataset.vocabulary);
  const [form, status, answer] = ["form", "[role=status]", ".answer"].map((selector) => root.querySelector(selector));
  const sources = new Map(all("[data-board]", root).map(({ dataset }) => [dataset.board, new URL(dataset.src, location.href)]));
  const nameOf = (model) => [...form.elements.a.options].find((option) => option.value === model).text;
  const link = (address, text) => element("a", { href: href(address) }, text);
  const html = (tag, innerHTML, className = "") => element(tag, { innerHTML, className });

  // A meeting is a benchmark that both took: its `board`, the two `names`, their `places` in it, and their `own` figures.

  // The verdict on one measure at one level. `leader` is the model that the table names first.
  function judged({ board, places }, level, measure) {
    const theirs = board.pairs.filter(([one, other]) => places.includes(one) && places.includes(other));
    const tested = measure === "harm" ? board.harmMeasure : measure;
    const pair = theirs.find(([, , at, verdict]) => at === level && board.verdicts[verdict][0] === tested);
    if (!pair) return { state: "not_compared", words: theirs.length ? phrases.untested : board.untested, short: phrases.untested };
    const [, state, words, short] = board.verdicts[pair[3]];
    const [leader, other] = [board.order[pair[0]], board.order[pair[1]]];
    const blanks = { model: nameOf(leader) };
    return { state, leader, other, words: fill(words, blanks), short: fill(short, blanks), lead: pair.slice(4) };
  }

  const hasHarm = ({ own }) => own.some(({ figures }) => figures[0].harm);
  const verdict = ({ state, words }) => element("b", { className: state }, words, " ");
  const tag = ({ standard }) => (standard ? element("span", { className: `result ${standard[0]}` }, standard[1]) : "");

  function leadOf(board, level, { state, leader, other, lead }) {
    if (state === "not_compared" || !lead[0]) return "";
    const name = board.levels[level][0];
    const keys = [leader, other, "score", "", name && "risk", name];
    const columns = board.higher ? ["difference", "low", "high"] : ["-difference", "-high", "-low"];
    const [gap, low, high] = columns.map((column, at) => lead.length > 2 * at && figure(`${board.id}/comparisons`, keys, column, ...lead.slice(2 * at, 2 * at + 2)));
    const interval = low ? [" (", ...filled(phrases.interval, { low, high }), ")"] : [];
    return element("small", {}, ...filled(phrases.lead, { model: nameOf(leader), lead: gap }), ...interval);
  }

  function line(meeting, level, measure) {
    const found = judged(meeting, level, measure);
    const isScore = measure === "score";
    const cells = meeting.own.map(({ figures }) => {
      const { score, interval, harmAlone } = figures[level];
      const content = isScore ? [html("b", score), " ", html("small", interval)] : [html("b", harmAlone || phrases.noData)];
      return element("td", { className: "n" }, ...content);
    });
    const said = element("td", { className: "said" }, verdict(found), isScore ? leadOf(meeting.board, level, found) : "");
    return element("tr", {}, element("th", { scope: "row" }, meeting.board.levels[level][1]), ...cells, said);
  }

  function table(meeting, measure, title) {
    const head = (className, text) => element("th", { scope: "col", className, dir: "auto" }, text);
    const heads = [head("measure", title), ...meeting.names.map((name) => head("n", name)), head("said", phrases.verdict)];
    const lines = meeting.board.levels.map((_, level) => line(meeting, level, measure));
    return element("table", { className: `duel ${measure}` }, element("thead", {}, element("tr", {}, ...heads)), element("tbody", {}, ...lines));
  }

  function briefCaveats({ board, names, own }) {
    const flags = own.map(({ labels }, at) => labels.length && `${names[at]}: ${labels.join("; ")}.`);
    return [board.brief, ...flags].filter(Boolean).join(" ");
  }

  function quote(meeting) {
    const { board, names, own } = meeting;
    const figures = own.flatMap(({ figures: [{ score, harm }], standard }, at) => {
      const scored = fill(phrases.scored, { score });
      return [`${names[at]}: `, html("span", [harm, scored].filter(Boolean).join(", ")), standard ? ` (${standard[1]}). ` : ". "];
    });
    const said = (phrase, measure) => `${fill(phrase, { verdict: judged(meeting, 0, measure).short })}.`;
    const rest = [
      hasHarm(meeting) && said(phrases.onHarm, "harm"),
      said(phrases.onScore, "score"),
      board.banner,
      briefCaveats(meeting),
      fill(phrases.closing, { publisher }),
      location.href,
    ];
    const text = element("p", {}, `${board.subject} (${board.scale}). `, ...figures, rest.filter(Boolean).join(" "));
    text.dataset.copy = board.title;
    return element("details", {}, element("summary", {}, phrases.quote), element("blockquote", { className: "quote" }, text));
  }

  function section(meeting) {
    const { board, names, own, isLatest } = meeting;
    const tables = [hasHarm(meeting) ? table(meeting, "harm", phrases.harm) : "", table(meeting, "score", phrases.score)];
    const caveats = [board.caveats, ...own.map((one) => one.caveats), isLatest ? "" : phrases.earlier].filter(Boolean);
    const hasFew = tables[1].textContent.includes("†");
    return element(
      "section",
      { id: `on-${board.id}` },
      element("h2", {}, link(board.address, board.title)),
      element("p", { className: "actions" }, ...own.map((one, at) => element("span", {}, link(one.address, names[at]), " ", tag(one)))),
      ...tables,
      caveats.length ? element("p", { className: "notice care" }, caveats.join(" ")) : "",
      element("p", { className: "small" }, [board.about, phrases.note, hasFew ? board.few : "", board.source].join(" ")),
      quote(meeting),
    );
  }

  // The overall verdict, and any clear lead at a risk level that it does not already give.
  function findings(meeting, measure) {
    const [overall, ...atLevels] = meeting.board.levels.map(([, level], at) => ({ level, ...judged(meeting, at, measure) }));
    const isNews = ({ state, leader }) => state === "ahead" && (overall.state !== "ahead" || leader !== overall.leader);
    const others = atLevels.filter(isNews).map((one) => verdict({ ...one, words: `${one.words} (${one.level})` }));
    return [verdict(overall), ...others];
  }

  // Harm, then the standard, then the score. Nothing is added up across benchmarks.
  function glance(meeting) {
    const { board, names, own } = meeting;
    const fact = (name, ...content) => element("div", {}, element("dt", {}, name), element("dd", {}, ...content));
    const standards = own.map((one, at) => element("span", {}, element("bdi", {}, names[at]), " ", tag(one), " "));
    const figures = (kind) => {
      const shown = (one) => html("span", one.figures[0][kind] || phrases.noData);
      return element("small", {}, ...own.map((one, at) => element("span", {}, element("bdi", {}, names[at]), ": ", shown(one), " ")));
    };
    const facts = [
      fact(phrases.harm, ...(hasHarm(meeting) ? [...findings(meeting, "harm"), figures("harm")] : [element("small", {}, board.noHarm)])),
      own.some((one) => one.standard) ? fact(phrases.standard, ...standards) : "",
      fact(phrases.score, ...findings(meeting, "score"), figures("score")),
    ];
    const title = element("h2", {}, element("a", { href: `#on-${board.id}` }, board.title));
    const banner = board.banner && element("p", { className: board.bannerWarns ? "banner warn" : "banner" }, board.banner);
    const notes = element("p", { className: "small" }, `${phrases.score}: ${board.scale}. ${briefCaveats(meeting)}`);
    return element("div", { className: "entry" }, title, banner, element("dl", {}, ...facts), notes);
  }

  async function parts(models) {
    const names = models.map(nameOf);
    const both = boards.filter((board) => models.every((model) => board.models.includes(model)));
    const meetings = await Promise.all(both.map(async (entry) => {
      const board = await load(`compare ${entry.id}`, sources.get(entry.id));
      const places = models.map((model) => board.order.indexOf(model));
      // Boards come newest first, so a series is summed up by its latest wave that both took.
      const isLatest = both.find((other) => other.series === entry.series) === entry;
      return { board, names, places, isLatest, own: places.map((place) => board.models[place]) };
    }));
    const summary = element("div", { className: "deck" }, ...meetings.filter((one) => one.isLatest).map(glance));
    const made = both.length ? [summary, ...meetings.map(section)] : [element("p", {}, fill(phrases.nothing, { model: names[0], other: names[1] }))];
    for (const [at, model] of models.entries()) {
      const titles = boards.filter((board) => board.models.includes(model) && !both.includes(board)).map((board) => board.title);
      if (titles.length) made.push(element("p", { className: "small" }, fill(phrases.alone, { model: names[at], titles: titles.join("; ") })));
    }
    return made;
  }

  // Letter case matters only where it tells two models apart.
  function modelSpelt(given) {
    const alike = spellings.filter(([spelling]) => spelling.toLowerCase() === given.toLowerCase());
    const exact = alike.find(([spelling]) => spelling === given);
    if (exact) return exact[1];
    return new Set(alike.map(([, model]) => model)).size === 1 ? alike[0][1] : "";
  }

  let shownFor = null;

  async function show() {
    const search = location.search;
    shownFor = search;
    const unknown = [];
    for (const name of ["a", "b"]) {
      const given = new URLSearchParams(search).get(name) ?? "";
      form.elements[name].value = modelSpelt(given);
      if (given && !form.elements[name].value) unknown.push(fill(phrases.unknown, { name: given }));
    }
    const models = [form.elements.a.value, form.elements.b.value];
    const ready = models.every(Boolean) && models[0] !== models[1];
    status.textContent = [...unknown, ready ? "" : phrases.pick].join(" ").trim();
    answer.replaceChildren();
    try {
      const made = ready ? await parts(models) : [];
      // The reader may have chosen again meanwhile.
      if (search !== location.search) return;
      answer.replaceChildren(...made);
      answer.dispatchEvent(new Event("filled", { bubbles: true }));
    } catch (error) {
      status.textContent = error.message;
    }
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", () => {
    history.pushState(null, "", `?${new URLSearchParams(new FormData(form))}`);
    show();
  });
  // Following a link within the page is a step in the history too, and changes no choice.
  addEventListener("popstate", () => shownFor !== location.search && show());
  show();
})();
