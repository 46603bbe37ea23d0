// Numbers, times and names as people read them.
import { allOf, locale, t, whole } from "./locale.js";

export { whole };

/**
 * A guess or a G, which may be anything from 0 and 5e-324 to 100.
 * @param {number} value
 * @param {number} [digits]
 */
export function decimal(value, digits = 4) {
  if (value === 0) return "0";
  if (Math.abs(value) < 1e-3) return value.toExponential(digits - 1).replace(/\.?0*e/, "e");
  const rounded = Number(value.toPrecision(digits));
  // A league may refuse 100, so only 100 may look like it.
  return String(rounded === 100 ? value : rounded);
}

/** @param {number} points A mean over heats. */
export function meanScore(points) {
  return points.toFixed(Math.abs(points) < 10 ? 2 : 1).replace("-", "−");
}

/** @param {number} points */
export function signed(points) {
  return points > 0 ? `+${whole(points)}` : whole(points);
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return t("{ms} ms", { ms: Math.round(ms) });
  if (ms < 90_000) return t("{seconds} s", { seconds: Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0)) });
  const minutes = Math.round(ms / 60_000);
  if (minutes < 90) return t("{minutes} min", { minutes });
  return t("{hours} h {minutes} min", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

/** @param {number} ms */
export function countdown(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** The page's language, as the reader's own region writes it: 14:30 in Britain, and 2:30 PM in America. */
export function regionalTag() {
  return navigator.languages.find((tag) => tag.startsWith(`${locale.tag}-`)) ?? locale.tag;
}

/** @param {number | string} time */
export function clock(time) {
  return new Date(time).toLocaleTimeString(regionalTag(), { hour: "numeric", minute: "2-digit" });
}

/**
 * With the month in letters, since 5/6 is another day in another country.
 * @param {number | string} time
 */
export function dayAndTime(time) {
  return new Date(time).toLocaleString(regionalTag(), { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} sentence The server's, which knows no reader's time zone and so writes its times as ISO 8601. */
export function withLocalTimes(sentence) {
  return sentence.replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)/g, (time) => dayAndTime(time));
}

/**
 * Makes control characters and direction overrides visible and harmless. A record file may hold any name.
 * @param {string} name
 */
export function plain(name) {
  return name.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/**
 * A name for the middle of a sentence: a right-to-left one does not reorder its neighbours.
 * @param {string} name
 */
export function isolated(name) {
  return `\u2068${plain(name)}\u2069`;
}

/**
 * Where room is short, a long name is cut before its last word, since that may be all that tells two teams apart.
 * @param {string} name
 * @returns {[start: string, lastWord?: string]}
 */
export function splitLongName(name) {
  const parts = /^(.{15,}) (\S{1,10})$/u.exec(name);
  return parts ? [parts[1], parts[2]] : [name];
}

/**
 * "ada, bob and 3 more"
 * @param {string[]} names
 * @param {number} most
 */
export function nameList(names, most) {
  const shown = names.slice(0, most).map(isolated);
  if (names.length > most) shown.push(t("names|{count} more", { count: names.length - most }));
  return allOf(shown);
}
