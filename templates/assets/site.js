// Sorting, filtering and copying. Every page is complete without this script.
(() => {
  "use strict";
  const FILTER_FROM = 8;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const alphabet = new Intl.Collator("en", { numeric: true });

  document.documentElement.classList.add("scripted");
  const announcer = element("p", { className: "unseen", id: "announcer" });
  announcer.setAttribute("role", "status");
  (document.querySelector("main") ?? document.body).append(announcer);

  const linesOf = (body) => [...body.rows].filter((row) => !row.matches(".group, .total"));
  const nameOf = (cell) => (cell.querySelector("a") ?? cell).textContent.trim();

  // A figure sorts by its data-sort and a row's heading by its name. Anything else is missing.
  function sortKey(cell) {
    const given = cell?.dataset.sort;
    if (given) return Number.isNaN(Number(given)) ? given : Number(given);
    return cell?.matches("th") ? nameOf(cell) : null;
  }

  function compare(one, other, direction) {
    if (one === null || other === null) return (one === null) - (other === null);
    const numbers = typeof one === "number" && typeof other === "number";
    return direction * (numbers ? one - other : alphabet.compare(one, other));
  }

  function makeSortable(table) {
    const headers = all("thead th", table);
    const bodies = [...table.tBodies].map((body) => [body, linesOf(body)]);
    if (bodies.every(([, lines]) => lines.length < 2)) return;
    for (const header of headers) {
      const button = element("button", { type: "button", className: "sort" });
      button.append(...header.childNodes);
      header.append(button);
      button.addEventListener("click", () => {
        const now = header.getAttribute("aria-sort");
        const descending = now ? now === "ascending" : header.matches(".n");
        const order = descending ? "descending" : "ascending";
        for (const other of headers) other.removeAttribute("aria-sort");
        header.setAttribute("aria-sort", order);
        const key = (row) => sortKey(row.cells[header.cellIndex]);
        for (const [body, lines] of bodies) {
          const sorted = [...lines].sort((one, other) => compare(key(one), key(other), descending ? -1 : 1));
          body.append(...sorted, ...all(".total", body));
        }
        announcer.textContent = `Sorted by ${button.textContent.trim()}, ${order}.`;
      });
    }
  }

  function makeFilterable(table) {
    const lines = [...table.tBodies].flatMap(linesOf);
    if (lines.length < FILTER_FROM) return;
    const frame = table.closest(".scroll") ?? table;
    const input = element("input", { type: "search", placeholder: "Filter rows", autocomplete: "off" });
    input.setAttribute("aria-label", `Filter rows: ${frame.getAttribute("aria-label") ?? "table"}`);
    const count = element("span", { className: "small" });
    count.setAttribute("role", "status");
    const bar = element("div", { className: "filter" });
    bar.append(input, count);
    frame.before(bar);
    input.addEventListener("input", () => {
      const wanted = input.value.trim().toLowerCase();
      for (const line of lines) line.hidden = !(line.querySelector("th") ?? line).textContent.toLowerCase().includes(wanted);
      for (const body of table.tBodies) body.hidden = linesOf(body).every((line) => line.hidden);
      count.textContent = wanted ? `${lines.filter((line) => !line.hidden).length} of ${lines.length} rows` : "";
    });
  }

  async function copy(source) {
    // Preformatted text keeps its lines. A sentence loses those that only the template gave it.
    const text = source.closest("pre") ? source.textContent : source.textContent.replace(/\s+/g, " ");
    try {
      await navigator.clipboard.writeText(text.trim());
      return "Copied";
    } catch {
      // There is no clipboard on plain HTTP, and a reader may refuse it.
      getSelection().selectAllChildren(source);
      return "Selected: copy it now";
    }
  }

  function addCopyButton(source) {
    const button = element("button", { type: "button", className: "copy", textContent: "Copy" });
    const what = source.dataset.copy;
    if (what) button.setAttribute("aria-label", /^copy\b/i.test(what) ? what : `Copy ${what}`);
    source.after(button);
    button.addEventListener("click", async () => {
      announcer.textContent = "";
      announcer.textContent = button.textContent = await copy(source);
      setTimeout(() => (button.textContent = "Copy"), 2500);
    });
  }

  function reveal(hash) {
    let target;
    try {
      target = document.getElementById(decodeURIComponent(hash.slice(1)));
    } catch {
      return;
    }
    const closed = all("details:not([open])").filter((details) => details.contains(target));
    for (const details of closed) details.open = true;
    if (closed.length) target.scrollIntoView();
  }

  // Material's script does the searching. This supplies what its own header and stylesheet would.
  function tendSearch(search) {
    const [toggle, input] = [document.getElementById("__search"), search.querySelector("input")];
    // It hears only keys, so it would miss text that is pasted or dictated.
    input.addEventListener("input", () => input.dispatchEvent(new KeyboardEvent("keyup")));
    input.form.addEventListener("submit", (event) => event.preventDefault());
    addEventListener("pointerdown", ({ target }) => toggle.checked && !search.contains(target) && toggle.click());
    // Its one-letter shortcuts cannot be turned off, and speech input sets them off by accident (WCAG 2.1.4).
    document.addEventListener("keydown", (event) => toggle.checked || event.key.length > 1 || event.stopPropagation());
  }

  all(".search").forEach(tendSearch);
  for (const table of all("table[data-sortable]")) {
    makeSortable(table);
    makeFilterable(table);
  }
  all("[data-copy]").forEach(addCopyButton);

  reveal(location.hash);
  addEventListener("hashchange", () => reveal(location.hash));

  let openedForPrint = [];
  addEventListener("beforeprint", () => {
    openedForPrint = all("details:not([open])");
    for (const details of openedForPrint) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of openedForPrint) details.open = false;
  });
})();
