// Builds elements. Strings become text nodes, never markup.

/** @typedef {Node | string | number | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} attributes `onclick` and the like are listeners.
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function")
      element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
    else if (name === "style")
      for (const [property, setting] of Object.entries(Object(value)))
        element.style.setProperty(property, setting);
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child != null && child !== false);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
}

/**
 * @param {string} name Its class.
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export const card = (name, title, ...children) =>
  h("section", { class: `card ${name}` }, h("h2", {}, title), ...children);

/**
 * Labels with their values; rows without a value are left out.
 * @param {[label: string, value: Child | Child[]][]} rows
 */
export function facts(rows) {
  const present = rows.filter(([, value]) => value != null && value !== false);
  const cells = present.flatMap(([label, value]) => [
    h("dt", {}, label),
    h("dd", { "data-label": label }, value),
  ]);
  return h("dl", { class: "facts" }, cells);
}

/** @param {(Child | Child[])[]} sentences */
export const bullets = (sentences) =>
  h("ul", { class: "bullets" }, sentences.map((sentence) => h("li", {}, sentence)));

/**
 * @param {Heading[]} headings
 * @param {(Child | Child[])[][]} rows
 */
export function plainTable(headings, rows) {
  const head = headings.map(({ fit, text }) => h("th", { scope: "col", class: fit }, text));
  const body = rows.map((cells) =>
    h("tr", {}, cells.map((cell, at) => h("td", { class: headings[at].fit }, cell))),
  );
  const table = h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  return h("div", { class: "scroller" }, table);
}

/** @param {string} label @param {() => void} onclick @param {string} [name] Its class. */
export const button = (label, onclick, name) =>
  h("button", { type: "button", class: name, onclick }, label);

/** What the reader must know before trusting the view. @param {Child[]} text */
export const notice = (text) => h("p", { class: "card problem notice", role: "alert" }, text);

/** @param {number} part @param {number} whole */
export const percent = (part, whole) => `${(100 * part) / whole}%`;
