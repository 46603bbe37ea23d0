// Finds what was not translated in a Chinese page.

/**
 * Runs in the page. Returns its texts that have narrow punctuation after Chinese, or a word in Latin letters that is not
 * among `names`.
 */
export function untranslated(names) {
  const verbatim = "code, pre, textarea, style, noscript, option[lang]";
  const texts = [document.title];
  for (const element of document.body.querySelectorAll("*")) {
    if (element.closest(verbatim)) continue;
    const own = [...element.childNodes].filter((node) => node instanceof Text);
    texts.push(own.map(({ data }) => data).join(""));
    for (const name of ["title", "aria-label", "placeholder", "alt", "data-label"]) {
      texts.push(element.getAttribute(name) ?? "");
    }
    // A canvas has these if the page was opened with noteCanvasText.
    texts.push(...(element.texts ?? []).map(({ text }) => text));
  }

  // Addresses, files, flags and tokens have a digit or a sign in them, so they are not words.
  const words = (text) =>
    text.match(/[\w/#=-]+([.:,]+[\w/#=-]+)*/g)?.filter((word) => /^[a-z]{2,}(-[a-z]+)*$/i.test(word)) ?? [];
  const hasEnglish = (text) => words(text).some((word) => !names.includes(word));
  const hasNarrowPunctuation = (text) => /\p{Script=Han}\p{Cf}?([,.:;?!]| ?[("])/u.test(text);
  const isCitation = (text) => text.includes("American Economic Review");
  return [...new Set(texts)].filter((text) => !isCitation(text) && (hasEnglish(text) || hasNarrowPunctuation(text)));
}
