// The reader's language. An English sentence in the source is also its id in the catalogues of server/locales.

/**
 * @typedef {object} Locale
 * @property {string} tag
 * @property {Record<string, string[]>} messages Each message's plural forms.
 * @property {number[]} forms Which form goes with each count below 200.
 * @property {{ tag: string, name: string }[]} choices Every language that the server has.
 */

/** @typedef {string | [one: string, many: string]} Id */

/** @type {Locale} */
export let locale = { tag: "en", messages: {}, forms: [], choices: [] };

const CONTEXT = /^[a-z ']+\|/;
const VALUE_OR_BRACE = /(\{\{|\}\}|\{\w+\})/;
const TEN_YEARS_S = 10 * 365 * 24 * 3600;

let numbers = new Intl.NumberFormat(locale.tag);

/** @param {Locale} loaded It must be set before the modules that word something as they load. */
export function setLocale(loaded) {
  locale = loaded;
  numbers = new Intl.NumberFormat(locale.tag);
}

/** @param {string} tag Overrides the browser's language from now on. The server reads the cookie. */
export function switchTo(tag) {
  document.cookie = `gnumber_lang=${tag}; path=/; max-age=${TEN_YEARS_S}; samesite=lax`;
  location.reload();
}

/** @param {number} value */
export function whole(value) {
  return numbers.format(value).replace("-", "−");
}

/**
 * A whole sentence in the reader's language, with its named values filled in. Whole numbers are written by `whole`.
 * Of a pair of sentences, the value `count` picks one. Lower-case words and a `|` in front tell two meanings apart.
 * @param {Id} id
 * @param {Record<string, string | number>} [values]
 */
export function t(id, values) {
  return tParts(id, values).join("");
}

/**
 * The same for a sentence that has elements in it, such as a link. It gives the children for `h`.
 * @template {Node | string} [Value=string]
 * @param {Id} id
 * @param {Record<string, Value | string | number>} [values]
 * @returns {(Value | string)[]}
 */
export function tParts(id, values = {}) {
  return template(id, Math.abs(Number(values.count)))
    .split(VALUE_OR_BRACE)
    .map((piece, index) => {
      if (index % 2 === 0) return piece;
      if (piece.length === 2) return piece[0];
      const value = values[piece.slice(1, -1)] ?? piece;
      if (typeof value !== "number") return value;
      return Number.isInteger(value) ? whole(value) : String(value);
    });
}

/**
 * @param {Id} id
 * @param {number} count
 */
function template(id, count) {
  const [one, many = one] = [id].flat();
  if (!Object.hasOwn(locale.messages, one)) return (count === 1 ? one : many).replace(CONTEXT, "");
  const forms = locale.messages[one];
  return forms[locale.forms[Math.min(count, 100 + (count % 100))]] ?? forms[forms.length - 1];
}

/** @param {...(string | false | null | undefined)} all Whole sentences, of which some may be absent. */
export function sentences(...all) {
  const [head = "", ...rest] = all.flatMap((sentence) => sentence || []);
  return rest.reduce((first, second) => t("two sentences|{first} {second}", { first, second }), head);
}

/** @param {string[]} items "a, b, c" */
export function list([head = "", ...rest]) {
  return rest.reduce((first, second) => t("a list|{first}, {second}", { first, second }), head);
}

/** @param {string[]} items "a, b and c" */
export function allOf(items) {
  if (items.length < 2) return list(items);
  return t("a list|{others} and {last}", { others: list(items.slice(0, -1)), last: items[items.length - 1] });
}
