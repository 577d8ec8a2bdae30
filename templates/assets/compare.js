// Sets two models side by side on each benchmark that both took. Every figure and verdict arrives already worded.
(() => {
  "use strict";
  const { element, figure, fill, filled, href, load } = sitegen;
  const root = document.getElementById("compare");
  const { boards, spellings, phrases, publisher } = JSON.parse(root.dataset.vocabulary);
  const [form, status, answer] = ["form", "[role=status]", ".answer"].map((selector) => root.querySelector(selector));
  const nameOf = (model) => [...form.elements.a.options].find((option) => option.value === model).text;
  const link = (address, text) => element("a", { href: href(address) }, text);
  const html = (tag, innerHTML, className = "") => element(tag, { innerHTML, className });

  // The verdict on one measure at one level. `leader` is the model that the table names first.
  function judged(board, places, level, measure) {
    const isPair = ([one, other, at, verdict]) => at === level && places.includes(one) && places.includes(other) && board.verdicts[verdict][0] === measure;
    const pair = board.pairs.find(isPair);
    if (!pair) return null;
    const [, state, pattern] = board.verdicts[pair[3]];
    const [leader, other] = [board.order[pair[0]], board.order[pair[1]]];
    return { state, leader, other, words: pattern.replace("{model}", () => nameOf(leader)), lead: pair.slice(4) };
  }

  function leadOf(board, level, { leader, other, lead }) {
    const name = board.levels[level][0];
    const keys = [leader, other, "score", "", name && "risk", name];
    const columns = board.higher ? ["difference", "low", "high"] : ["-difference", "-high", "-low"];
    const [gap, low, high] = columns.map((column, at) => lead.length > 2 * at && figure(`${board.id}/comparisons`, keys, column, ...lead.slice(2 * at, 2 * at + 2)));
    const interval = low ? [" (", ...filled(phrases.interval, { low, high }), ")"] : [];
    return lead[0] ? element("small", {}, ...filled(phrases.lead, { model: nameOf(leader), lead: gap }), ...interval) : "";
  }

  function verdicts(board, places, level) {
    const [score, harm] = ["score", "harm_rate"].map((measure) => judged(board, places, level, measure));
    const onScore = score?.words ?? board.untested;
    const lines = harm ? [[harm, fill(phrases.onHarm, { verdict: harm.words })], [score, fill(phrases.onScore, { verdict: onScore })]] : [[score, onScore]];
    return { score, lines };
  }

  function line(board, places, level, names) {
    const { score, lines } = verdicts(board, places, level);
    const said = element("td", { className: "said" }, ...lines.map(([found, words]) => element("b", { className: found?.state ?? "" }, words, " ")));
    if (score) said.append(leadOf(board, level, score));
    const cells = places.map((place, at) => {
      const [main, interval, harm] = board.models[place].figures[level];
      const cell = element("td", { className: "n" }, html("span", harm, "harmed"), " ", html("b", main), " ", html("small", interval));
      cell.dataset.label = names[at];
      return cell;
    });
    return element("tr", {}, element("th", { scope: "row" }, board.levels[level][1]), ...cells, said);
  }

  function section({ board, places }, names, counted) {
    const own = places.map((place) => board.models[place]);
    const head = (className, ...content) => element("th", { scope: "col", className }, ...content);
    const heads = [head("", phrases.where), ...names.map((name) => head("n", name)), head("", phrases.verdict)];
    const body = element("tbody", {}, ...board.levels.map((_, level) => line(board, places, level, names)));
    const caveats = [board.caveats, ...own.map((one) => one.caveats), counted ? "" : phrases.earlier].filter(Boolean);
    const tag = ({ standard }) => (standard ? element("span", { className: `result ${standard[0]}` }, standard[1]) : "");
    return element(
      "section",
      {},
      element("h2", {}, link(board.address, board.title)),
      element("p", { className: "actions" }, ...own.map((one, at) => element("span", {}, link(one.address, names[at]), " ", tag(one)))),
      element("table", { className: "duel" }, element("thead", {}, element("tr", {}, ...heads)), body),
      caveats.length ? element("p", { className: "notice care" }, caveats.join(" ")) : "",
      element("p", { className: "small" }, [board.about, phrases.note, body.textContent.includes("†") ? board.few : "", board.source].join(" ")),
    );
  }

  function account({ board, places }, names) {
    const figures = places.flatMap((place, at) => {
      const { figures: [[score, , harm]], standard } = board.models[place];
      return [`${names[at]}: `, html("span", [score, harm].filter(Boolean).join(", ")), standard ? ` (${standard[1]}). ` : ". "];
    });
    const flags = places.flatMap((place, at) => board.models[place].labels.map((label) => `${label} (${names[at]})`));
    const said = verdicts(board, places, 0).lines.map(([, words]) => `${words}. `);
    const notes = [board.brief, flags.length ? fill(phrases.labels, { labels: flags.join("; ") }) : ""].filter(Boolean);
    return [`${board.subject} (${board.scale}). `, ...figures, ...said, ...notes.map((note) => `${note} `)];
  }

  function summary(meetings, models, names, synthetic) {
    const scores = meetings.map(({ board, places }) => judged(board, places, 0, "score"));
    const leads = (model) => scores.filter((one) => one?.state === "ahead" && one.leader === model).length;
    const blanks = { model: names[0], other: names[1], total: meetings.length, ahead: leads(models[0]), behind: leads(models[1]) };
    const tested = scores.some((one) => one && one.state !== "not_compared");
    const opening = [synthetic ? phrases.synthetic : "", fill(tested ? phrases.summary : phrases.untested, blanks)].join(" ").trim();
    const closing = `${fill(phrases.closing, { publisher })} ${location.href}`;
    const rest = element("span", { className: "small" }, ...meetings.flatMap((one) => account(one, names)), closing);
    const sentence = element("p", {}, element("b", {}, opening), " ", rest);
    sentence.dataset.copy = "";
    return element("blockquote", { className: "quote" }, sentence);
  }

  async function parts(models) {
    const names = models.map(nameOf);
    const both = boards.filter((board) => models.every((model) => board.models.includes(model)));
    const meetings = await Promise.all(both.map(async ({ id, series, synthetic }) => {
      const board = await load(`compare ${id}`, `benchmarks/${id}/compare.js`);
      return { board, series, synthetic, places: models.map((model) => board.order.indexOf(model)) };
    }));
    // Boards come newest first, so a series counts once, by its latest wave that both took.
    const counts = (one) => meetings.find((other) => other.series === one.series) === one;
    const made = [false, true].flatMap((synthetic) => {
      const own = meetings.filter((one) => one.synthetic === synthetic);
      return own.length ? [summary(own.filter(counts), models, names, synthetic), ...own.map((one) => section(one, names, counts(one)))] : [];
    });
    if (!both.length) made.push(element("p", {}, fill(phrases.nothing, { model: names[0], other: names[1] })));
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

  async function show() {
    const search = location.search;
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
  addEventListener("popstate", show);
  show();
})();
