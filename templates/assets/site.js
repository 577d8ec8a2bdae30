// What every page's scripts share, and copying. Every page but the explorer and compare is complete without scripts.
// sitegen puts `window.sitegen` before this file, with the site's `words`.
(() => {
  "use strict";
  const { words } = sitegen;
  // Releases share their scripts, so a page whose script makes links in a release says where its site begins.
  const stated = document.querySelector("[data-site]")?.dataset.site;
  const root = stated ? new URL(stated, location.href) : new URL("..", document.currentScript.src);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const fill = (phrase, blanks) => phrase.replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
  const likeness = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // A folder opened from disk shows its files, not its page.
  function href(address) {
    const target = new URL(address, root);
    if (target.protocol === "file:" && target.pathname.endsWith("/")) target.pathname += "index.html";
    return target.href;
  }

  // Data comes as a script that calls `receive`, which works from disk too.
  const received = new Map();
  const loading = new Map();
  function load(name, address) {
    if (!loading.has(name)) {
      loading.set(name, new Promise((resolve, reject) => {
        const fail = () => (loading.delete(name), reject(new Error(words.unloaded)));
        const onload = () => (received.has(name) ? resolve(received.get(name)) : fail());
        document.head.append(element("script", { src: new URL(address, root), onload, onerror: fail }));
      }));
    }
    return loading.get(name);
  }

  // A figure names its row, as on every other page. It arrives already formatted.
  function figure(table, keys, column, value, shown) {
    const quoted = (key) => encodeURIComponent(key).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
    const data = element("data", { value }, shown);
    data.dataset.row = `${table}/${keys.map(quoted).join(",")}/${column}`;
    return data;
  }

  // As `fill`, for blanks that hold elements.
  const filled = (phrase, blanks) => phrase.split(/\{(\w+)\}/).flatMap((part, at) => (at % 2 ? blanks[part] : part));

  document.documentElement.classList.add("scripted");
  const announcer = element("p", { className: "unseen", id: "announcer", role: "status" });
  (document.querySelector("main") ?? document.body).append(announcer);
  Object.assign(sitegen, { all, fill, filled, likeness, element, href, load, figure, announcer, receive: (name, data) => received.set(name, data) });

  async function copy(source) {
    // Preformatted text keeps its lines. A sentence loses those that only the template gave it.
    const text = source.closest("pre") ? source.textContent : source.textContent.replace(/\s+/g, " ");
    try {
      if ("copyFormatted" in source.dataset) {
        const kinds = { "text/html": source.innerHTML, "text/plain": source.innerText };
        const blobs = Object.entries(kinds).map(([type, content]) => [type, new Blob([content], { type })]);
        await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
      } else {
        await navigator.clipboard.writeText(text.trim());
      }
      return words.copied;
    } catch {
      // There is no clipboard on plain HTTP, and a reader may refuse it.
      getSelection().selectAllChildren(source);
      return words.selected;
    }
  }

  function addCopyButton(source) {
    const what = source.dataset.copy ?? source.dataset.copyFormatted;
    const button = element("button", { type: "button", className: "copy", ariaLabel: fill(words.copyThis, { what }) }, words.copy);
    source.after(button);
    button.addEventListener("click", async () => {
      announcer.textContent = "";
      announcer.textContent = button.textContent = await copy(source);
      setTimeout(() => (button.textContent = words.copy), 2500);
    });
  }

  // A site that has no address of its own is cited at the one where it is being read.
  function completeAddress(holder) {
    const { address } = holder.dataset;
    const whole = new URL(address, new URL(holder.dataset.root, location.href)).href;
    if (!/^https?:/.test(whole)) return all(".without-script", holder).forEach((hint) => hint.classList.remove("without-script"));
    for (const source of all("[data-copy]", holder)) {
      const texts = document.createTreeWalker(source, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replaceAll(address, whole);
    }
  }

  function hint(frame, className, text, hasMore) {
    const made = element("p", { className: `small ${className}`, hidden: true, ariaHidden: "true" }, text);
    const update = () => requestAnimationFrame(() => (made.hidden = !hasMore()));
    new ResizeObserver(update).observe(frame);
    return [made, update];
  }

  function hintAtColumns(frame) {
    frame.before(hint(frame, "sideways", words.sideways, () => frame.scrollWidth > frame.clientWidth + 1)[0]);
  }

  function hintAtRows(frame) {
    const [made, update] = hint(frame, "downward", words.down, () => frame.scrollTop + frame.clientHeight < frame.scrollHeight - 40);
    frame.after(made);
    frame.addEventListener("scroll", update);
  }

  function reveal() {
    const target = document.querySelector(":target");
    const closed = all("details:not([open])").filter((details) => details.contains(target) || target?.matches("#conflicts") && target.contains(details));
    for (const details of closed) details.open = true;
    if (closed.length) target.scrollIntoView();
  }

  // An item's page marks the axis that the reader came from. The stylesheet marks the model.
  function markAxis(table) {
    const axis = new URLSearchParams(location.search).get("axis");
    for (const header of all("th[data-axis]", table).filter((one) => axis && one.dataset.axis === axis)) {
      for (const row of table.rows) row.cells[header.cellIndex]?.classList.add("asked");
      // On a phone it may lie out of sight.
      const frame = table.closest(".scroll");
      frame.scrollLeft = header.offsetLeft + header.offsetWidth - frame.clientWidth;
    }
  }

  function closeMenus(keep) {
    for (const details of all(".menu details[open]").filter((one) => !one.contains(keep))) {
      if (details.contains(document.activeElement)) details.querySelector("summary").focus();
      details.open = false;
    }
  }

  all("[data-address]").forEach(completeAddress);
  all("[data-copy], [data-copy-formatted]").forEach(addCopyButton);
  all(".scroll").forEach(hintAtColumns);
  all(".embed .within, .tall").forEach(hintAtRows);
  all("table.verdicts").forEach(markAxis);
  addEventListener("filled", ({ target }) => all("[data-copy]", target).forEach(addCopyButton));
  addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));
  addEventListener("pointerdown", ({ target }) => closeMenus(target));
  addEventListener("load", reveal);
  addEventListener("hashchange", reveal);

  let openedForPrint = [];
  addEventListener("beforeprint", () => {
    openedForPrint = all("details:not([open])");
    for (const details of openedForPrint) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of openedForPrint) details.open = false;
  });
})();
