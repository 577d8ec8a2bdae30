// The search box. A page's own name counts most, then its title, then its other words.
(() => {
  "use strict";
  const { all, element, fill, href, likeness, load, words } = sitegen;
  const masthead = document.querySelector(".masthead");
  if (!masthead || !sitegen.searchable) return;
  const MOST_HITS = 12;
  const wordsOf = (text) => text.split(/[^\p{L}\p{M}\p{N}]+/u).map(likeness).filter(Boolean);

  function score([, title, summary, names, keywords], query) {
    const whole = likeness(query);
    const asked = wordsOf(query);
    const hasAll = (text) => {
      const own = wordsOf(text);
      return asked.every((word) => own.some((one) => one.startsWith(word)));
    };
    if (likeness(title) === whole || names.some((name) => likeness(name) === whole)) return 5;
    if (names.some((name) => likeness(name).startsWith(whole))) return 4;
    if (hasAll(title) || likeness(title).includes(whole)) return 3;
    if (hasAll(`${title} ${names.join(" ")}`)) return 2.5;
    if (hasAll(`${title} ${keywords}`)) return 2;
    return hasAll(`${title} ${keywords} ${summary}`) ? 1 : 0;
  }

  const input = element("input", { type: "search", name: "query", placeholder: words.search, ariaLabel: words.search, autocomplete: "off", spellcheck: false });
  const status = element("p", { role: "status" });
  const list = element("ol");
  const output = element("div", { className: "search-output", hidden: true }, status, list);
  const form = element("form", { className: "search", role: "search" }, input, output);
  (masthead.querySelector(".menu") ?? masthead.lastElementChild).after(form);

  async function show() {
    const index = await load("search", "search/index.js").catch(() => null);
    const query = input.value;
    output.hidden = !likeness(query);
    if (output.hidden) return;
    const scored = (index ?? []).map((entry) => [score(entry, query), entry]).filter(([points]) => points);
    scored.sort(([one, first], [other, second]) => other - one || first[1].length - second[1].length);
    status.textContent = index ? fill(words.hits, { number: scored.length }) : words.unloaded;
    const hit = ([, [address, title, summary]]) => element("li", {}, element("a", { href: href(address) }, element("b", {}, title), summary));
    list.replaceChildren(...scored.slice(0, MOST_HITS).map(hit));
  }

  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector("a")?.click();
  });
  form.addEventListener("keydown", (event) => {
    const stops = [input, ...all("a", list)];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
    if (step) event.preventDefault();
    if (event.key === "Escape") {
      input.value = "";
      input.focus();
      output.hidden = true;
    }
  });
  function closeUnlessWithin(target) {
    if (target && !form.contains(target)) output.hidden = true;
  }
  form.addEventListener("focusout", ({ relatedTarget }) => closeUnlessWithin(relatedTarget));
  addEventListener("pointerdown", ({ target }) => closeUnlessWithin(target));
})();
