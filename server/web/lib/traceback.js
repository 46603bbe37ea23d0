// Where in her own file a Python error happened.

const INDENTED_LINES = /(?:^[ \t].*\n)+/gm;
const FRAME = /^ +File "(?:.*[/\\])?([^"/\\]*)", line (\d+)/gm;

/**
 * The innermost line of `filename` in the first traceback that names it.
 * @param {string} output
 * @param {string} filename
 * @returns {number | null}
 */
export function lineOfError(output, filename) {
  for (const [frames] of output.matchAll(INDENTED_LINES)) {
    const own = [...frames.matchAll(FRAME)].filter(([, file]) => file === filename).at(-1);
    if (own) return Number(own[2]);
  }
  return null;
}
