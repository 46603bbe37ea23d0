// CSV for Excel, for the one sheet that the server cannot write: it keeps no tokens.

/** @param {string} text */
function cell(text) {
  // Excel drops the leading zeros of bare digits, and rounds long ones.
  if (/^\d+$/.test(text)) text = `="${text}"`;
  // Where the list separator is a semicolon, a new cell begins after each one, in spite of quotes.
  else text = text.replace(/(^|[;\t])(?=\s*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {string[][]} rows */
export function sheet(rows) {
  // Without the byte order mark, Excel reads Chinese names in the system's code page.
  return `\ufeff${rows.map((row) => `${row.map(cell).join()}\r\n`).join("")}`;
}
