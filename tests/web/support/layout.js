// Finds text that a reader cannot make out: printed over other text, or cut off.

/** Runs in the page before its scripts. A canvas has no elements to measure, so this notes where each text is drawn. */
export function noteCanvasText() {
  const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    this.canvas.texts = [];
    clearRect.apply(this, box);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    const ink = this.measureText(text);
    const [top, bottom] = [y - ink.actualBoundingBoxAscent, y + ink.actualBoundingBoxDescent];
    this.canvas.texts.push({ text, left: x, right: x + ink.width, top, bottom });
    fillText.call(this, text, x, y);
  };
}

/** Runs in the page. Returns what is wrong with its charts, and with the elements that must be seen whole. */
export async function unreadable(whole) {
  // Charts are drawn again a frame after their boxes have settled.
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  await Promise.allSettled(document.getAnimations().map((animation) => animation.finished));
  const faults = [];
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const holds = (outer, inner) =>
    inner.left > outer.left - 1.5 &&
    inner.right < outer.right + 1.5 &&
    inner.top > outer.top - 1.5 &&
    inner.bottom < outer.bottom + 1.5;
  const findOverlaps = (boxes) =>
    boxes.forEach((a, index) => {
      for (const b of boxes.slice(0, index)) if (overlap(a, b)) faults.push(`"${a.text}" covers "${b.text}"`);
    });

  for (const { texts = [], clientWidth, clientHeight } of document.querySelectorAll("canvas")) {
    const frame = { left: 0, top: 0, right: clientWidth, bottom: clientHeight };
    for (const box of texts) if (!holds(frame, box)) faults.push(`"${box.text}" leaves its chart`);
    findOverlaps(texts);
  }
  const elements = [...document.querySelectorAll(whole)];
  if (!elements.length) faults.push(`nothing is ${whole}`);
  const boxes = elements.map((element) => ({ ...element.getBoundingClientRect().toJSON(), text: element.textContent }));
  findOverlaps(boxes);
  elements.forEach((element, index) => {
    const frames = [".scroller", ".group", ".panel"].map((frame) => element.closest(frame)?.getBoundingClientRect());
    if (element.scrollWidth > element.clientWidth + 1 || frames.some((frame) => frame && !holds(frame, boxes[index])))
      faults.push(`"${element.textContent}" is cut off`);
  });
  const { scrollWidth, scrollHeight } = document.documentElement;
  if (scrollWidth > screen.width) faults.push("the page is too wide");
  if (innerWidth > innerHeight && scrollHeight > innerHeight) faults.push("the page is too high for the projector");
  return faults;
}
