// Everything reaches the page through text nodes and attributes, so a name can never become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => unknown)>} Attributes */

/**
 * Makes an element. Functions become listeners (`onclick`); false and absent values are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {unknown} value */
function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}

/**
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter(isPresent).map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * Leaves unchanged text alone, which keeps selections and spares screen readers a repeat.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Whether a key belongs to an input method, such as the Enter that picks a word. Safari ends the composition before it
 * reports that key, and tells it apart only by its code.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/** @type {WeakMap<Element, string>} */
const shownKeys = new WeakMap();

/**
 * Rebuilds an element's children only when `key` has changed, so that live updates do not steal the focus.
 * @param {Element} parent
 * @param {unknown} key Anything that JSON can hold.
 * @param {() => Child[]} build
 */
export function refill(parent, key, build) {
  const text = JSON.stringify(key);
  if (shownKeys.get(parent) === text) return;
  shownKeys.set(parent, text);
  fill(parent, ...build());
}

/**
 * Gives `parent` exactly these children, moving as few as it can and keeping the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const focused = document.activeElement;
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/**
 * A table with a header row. A heading that starts with `#` is of a column of numbers.
 * @param {string[]} headings
 * @param {HTMLTableSectionElement} body
 */
export function table(headings, body) {
  const cells = headings.map((text) =>
    h("th", { scope: "col", class: text.startsWith("#") && "number" }, text.replace(/^#/, "")),
  );
  return h("table", {}, h("thead", {}, h("tr", {}, ...cells)), body);
}

/**
 * A table that scrolls within its panel, by keyboard too.
 * @param {string[]} headings
 * @param {HTMLTableSectionElement} body
 */
export function scrollingTable(headings, body) {
  return h("div", { class: "scroller", tabindex: 0 }, table(headings, body));
}

/**
 * A titled card.
 * @param {string} className
 * @param {Child[]} header The title, then whatever stands beside it.
 * @param {...Child} children
 */
export function panel(className, [title, ...beside], ...children) {
  return h("section", { class: `panel ${className}` }, h("header", {}, h("h2", {}, title), ...beside), ...children);
}
