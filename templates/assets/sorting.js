// Sorts and filters tables. The address holds each table's state, so that it can be shared and gone back to.
(() => {
  "use strict";
  const { all, element, fill, likeness, words, announcer } = sitegen;
  const FILTER_FROM = 8;
  const alphabet = new Intl.Collator(document.documentElement.lang || undefined, { numeric: true });
  const linesOf = (body) => [...body.rows].filter((row) => !row.matches(".group, .total"));
  const nameOf = (cell) => (cell.querySelector("a") ?? cell).textContent.trim();

  // A figure sorts by its data-sort and a row's heading by its name. Anything else is missing, and goes last.
  function sortKey(cell) {
    if (cell?.dataset.sort) return Number(cell.dataset.sort);
    return cell?.matches("th") ? nameOf(cell) : null;
  }

  function compare(one, other, direction) {
    if (one === null || other === null) return (one === null) - (other === null);
    return direction * (typeof one === "number" ? one - other : alphabet.compare(one, other));
  }

  function tend(table) {
    const frame = table.closest(".scroll");
    const headers = all("thead th", table);
    const names = headers.map(nameOf);
    const bodies = [...table.tBodies].map((body) => [body, linesOf(body)]);
    const lines = bodies.flatMap(([, own]) => own);
    const selects = all(":scope > [data-filters] select", frame.parentElement);
    const input = element("input", { type: "search", placeholder: words.filter, autocomplete: "off", ariaLabel: `${words.filter}: ${frame.ariaLabel}` });
    const count = element("span", { className: "small", role: "status" });
    const parameter = (name) => `${table.dataset.sortable}.${name}`;
    const asked = (name) => new URLSearchParams(location.search).get(parameter(name)) ?? "";
    if (lines.length < 2) return;

    function show() {
      const [column, order] = asked("sort").split("-");
      const header = order && headers[column];
      for (const other of headers) other.ariaSort = other === header ? order : null;
      const key = (row) => sortKey(row.cells[header.cellIndex]);
      for (const [body, own] of bodies) {
        const sorted = header ? own.toSorted((one, other) => compare(key(one), key(other), order === "descending" ? -1 : 1)) : own;
        body.append(...sorted, ...all(".total", body));
      }
      if (input.value !== asked("filter")) input.value = asked("filter");
      for (const select of selects) select.value = [...select.options].some((one) => one.value === asked(select.dataset.fact)) ? asked(select.dataset.fact) : "";
      const chosen = selects.filter((select) => select.value);
      for (const line of lines) {
        const named = likeness(line.querySelector("th").textContent).includes(likeness(input.value));
        line.hidden = !(named && chosen.every((select) => JSON.parse(line.dataset.facts)[select.dataset.fact] === select.value));
      }
      for (const [body, own] of bodies) body.hidden = own.every((line) => line.hidden);
      const some = lines.filter((line) => !line.hidden).length;
      count.textContent = input.value || chosen.length ? fill(words.shown, { some, total: lines.length }) : "";
    }

    function choose(name, value, { typing = false } = {}) {
      const address = new URL(location);
      if (value) address.searchParams.set(parameter(name), value);
      else address.searchParams.delete(parameter(name));
      history[typing ? "replaceState" : "pushState"](null, "", address);
      show();
    }

    for (const [at, header] of headers.entries()) {
      const button = element("button", { type: "button", className: "sort" });
      // A heading with links keeps them, and gets a button beside them.
      if (header.querySelector("a")) Object.assign(button, { textContent: words.sort, ariaLabel: fill(words.sortBy, { name: names[at] }) });
      else button.append(...header.childNodes);
      header.append(button);
      button.addEventListener("click", () => {
        const descending = header.ariaSort ? header.ariaSort === "ascending" : header.matches(".n");
        const order = descending ? "descending" : "ascending";
        choose("sort", `${at}-${order}`);
        announcer.textContent = fill(words[order], { name: names[at] });
      });
    }
    if (lines.length >= FILTER_FROM || selects.length) (frame.parentElement.querySelector(":scope > .sideways") ?? frame).before(element("div", { className: "filter" }, input, count));
    input.addEventListener("input", () => choose("filter", input.value, { typing: true }));
    for (const select of selects) select.addEventListener("change", () => choose(select.dataset.fact, select.value));
    addEventListener("popstate", show);
    addEventListener("pageshow", show);
    show();
  }

  if (!document.querySelector(".embed")) all("table[data-sortable]").forEach(tend);
})();
