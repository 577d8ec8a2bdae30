// Draws the estimates that the reader picks, as the site's other charts are drawn. They arrive already formatted.
(() => {
  "use strict";
  const { element, figure, fill, filled, href, load } = sitegen;
  const root = document.getElementById("explorer");
  const { id, counted, axes, slices, phrases } = JSON.parse(root.dataset.vocabulary);
  const [form, frame, table, status] = ["form", "figure", "table", "[role=status]"].map((selector) => root.querySelector(selector));
  const boxes = [...form.querySelectorAll("[name=model]")];
  const FIELDS = ["model", "axis", "slice", "level", "value", "shown", "low", "lowShown", "high", "highShown", "items", "count", "few", "vague"];
  const keyOf = ({ model = "", axis = "", slice = "", level = "" }) => JSON.stringify([model, axis, slice, level]);

  // What can be chosen. Each choice has the `keys` that it sets, and only those with figures are offered.

  const overall = { name: phrases.overall, keys: {} };
  const byAxis = axes.map(([axis, name]) => ({ name, keys: { axis } }));
  const levelsOf = ([slice, title, levels]) => levels.map(([level, name]) => ({ name: `${title}: ${name}`, keys: { slice, level } }));
  const views = [
    ...slices.map((slice) => ({ name: slice[1], keys: { across: `slice:${slice[0]}` }, groups: levelsOf(slice) })),
    ...(axes.length ? [{ name: phrases.axes, keys: { across: "axis" }, groups: byAxis }] : []),
    { name: phrases.overall, keys: { across: "overall" }, groups: [] },
  ];
  const filters = [
    { name: phrases.everything, keys: {} },
    ...slices.flatMap(levelsOf),
    ...byAxis.map((axis) => ({ ...axis, name: `${phrases.axis}: ${axis.name}` })),
  ];
  const valueOf = (choice) => new URLSearchParams(Object.entries(choice.keys).filter(([, value]) => value)).toString();
  let measures = [];

  function indexed(measure) {
    const rows = measure.rows.map((values) => Object.fromEntries(FIELDS.map((name, at) => [name, values[at]])));
    const found = new Map(rows.map((row) => [keyOf(row), row]));
    const parts = new Set(rows.map((row) => keyOf({ ...row, model: "" })));
    return { ...measure, found, parts, keys: { measure: measure.measure, label: measure.label } };
  }

  function offer(name, choices, query) {
    const isAsked = (choice) => valueOf(choice) && Object.entries(choice.keys).every(([key, value]) => (query.get(key) ?? "") === value);
    const chosen = choices.find(isAsked) ?? choices[0];
    const select = form.elements[name];
    select.replaceChildren(...choices.map((one) => new Option(one.name, valueOf(one), false, one === chosen)));
    select.parentElement.hidden = choices.length < 2;
    return chosen;
  }

  function choose(query) {
    for (const box of boxes) box.checked = query.has("model") ? query.getAll("model").includes(box.value) : box.defaultChecked;
    const measure = offer("measure", measures, query);
    const has = (...choices) => measure.parts.has(keyOf(Object.assign({}, ...choices.map((choice) => choice.keys))));
    const view = offer("across", views.filter((one) => !one.groups.length || one.groups.some((group) => has(group))), query);
    const crosses = (filter) => Object.keys(filter.keys).some((name) => name in (view.groups[0]?.keys ?? {}));
    const fills = (filter) => (view.groups.length ? view.groups : [overall]).some((group) => has(group, filter));
    const filter = offer("only", filters.filter((one, at) => !at || (!crosses(one) && fills(one))), query);
    const groups = [...(!view.groups.length || has(filter) ? [overall] : []), ...view.groups];
    return { measure, view, filter, groups, models: boxes.filter((box) => box.checked) };
  }

  function formQuery() {
    const picked = boxes.filter((box) => box.checked).map((box) => box.value);
    const models = new URLSearchParams((picked.length ? picked : [""]).map((model) => ["model", model]));
    return new URLSearchParams([models, ...["measure", "across", "only"].map((name) => form.elements[name].value)].join("&"));
  }

  function shape(tag, attributes, text = "") {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.textContent = text;
    return made;
  }

  function strip({ low, high, ticks }, row, unranked) {
    const at = (value) => `${(100 * (value - low)) / (high - low)}%`;
    const svg = shape("svg", { "aria-hidden": "true" });
    svg.append(...ticks.map(([x]) => shape("line", { class: "grid", x1: `${x}%`, x2: `${x}%`, y2: "100%" })));
    if (row && row.low !== null) svg.append(shape("line", { class: "range", x1: at(row.low), x2: at(row.high), y1: "50%", y2: "50%" }));
    if (row) svg.append(shape("circle", { class: unranked || row.vague ? "ring" : "dot", cx: at(row.value), cy: "50%", r: 4.5 }));
    return element("td", { className: "strip" }, svg);
  }

  function line(box, measure, row) {
    const cell = (column, shown) => figure(`${id}/estimates`, [row.model, measure.measure, row.axis, row.slice, row.level, measure.label], column, row[column], shown);
    const missing = (text) => element("span", { className: "missing" }, text);
    const name = element("th", { scope: "row", className: "label" }, element("a", { href: href(box.dataset.page), dir: "auto" }, box.dataset.name));
    name.append(element("small", {}, ...box.closest("div").querySelector("small").cloneNode(true).childNodes));
    const value = element("td", { className: "n first" }, row ? element("b", {}, cell("value", row.shown), measure.unit, row.few ? "†" : "") : missing(phrases.noData));
    if (row?.vague) value.append(" ", element("small", {}, missing(phrases.tooFew)));
    else if (row && row.low !== null) {
      const ends = { low: [cell("low", row.lowShown), measure.unit], high: [cell("high", row.highShown), measure.unit] };
      value.append(" ", element("small", {}, ...filled(phrases.interval, ends)));
    }
    const made = element("tr", {}, name, strip(measure.axis, row, "unranked" in box.dataset), value);
    if (counted) {
      made.append(element("td", { className: "n" }, row ? cell("items", row.count) : ""));
      made.lastChild.dataset.label = table.tHead.rows[0].cells[3].textContent;
    }
    made.dataset.model = box.value;
    return made;
  }

  // `fromAddress` is false when the reader's last choice has ruled out an earlier one, which needs no message.
  function show(query, fromAddress) {
    const { measure, view, filter, groups, models } = choose(query);
    const header = table.tHead.rows[0];
    const bodies = groups.map((group) => {
      const heading = element("tr", { className: "group" }, element("th", { scope: "rowgroup", colSpan: header.cells.length }, group.name));
      const rowOf = (box) => measure.found.get(keyOf({ model: box.value, ...filter.keys, ...group.keys }));
      return element("tbody", {}, heading, ...models.map((box) => line(box, measure, rowOf(box))));
    });
    table.replaceChildren(table.tHead, ...bodies);
    header.querySelector("svg").replaceChildren(...measure.axis.ticks.map(([x, text]) => shape("text", { class: "sub", x: `${x}%`, y: 14, "text-anchor": "middle" }, text)));
    const title = [measure.name, view.groups.length && view.name, valueOf(filter) && filter.name].filter(Boolean).join(" · ");
    frame.hidden = !models.length;
    frame.querySelector("h2").textContent = title;
    frame.querySelector(".about").textContent = measure.about;
    frame.querySelector(".few").hidden = !table.textContent.includes("†");
    const used = formQuery();
    const known = ["model", "measure", "label", "across", "axis", "slice", "level"];
    const exists = (key, value) => used.getAll(key).includes(value) || (key === "slice" && slices.some(([name]) => name === value));
    const unknown = [...query].filter(([key, value]) => fromAddress && value && known.includes(key) && !exists(key, value));
    const complaint = unknown.length ? fill(phrases.unknown, { name: [...new Set(unknown.map(([, value]) => value))].join(", ") }) : "";
    status.textContent = `${complaint} ${models.length ? fill(phrases.showing, { title }) : phrases.pick}`.trim();
    status.classList.toggle("unseen", models.length > 0 && !complaint);
  }

  async function start() {
    measures = (await load("explore", new URL(root.dataset.src, location.href))).map(indexed);
    if (!measures.length) throw new Error(phrases.empty);
    const showAddress = () => show(new URLSearchParams(location.search), true);
    form.addEventListener("change", () => {
      show(formQuery(), false);
      history.pushState(null, "", `?${formQuery()}`);
    });
    addEventListener("popstate", showAddress);
    showAddress();
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  start().catch((error) => (status.textContent = error.message));
})();
