// Runs in the page before its own scripts, and finds what a careful reader would object to.

// Charts are canvases, so their words are noted as they are drawn.
const drawn = new WeakMap();
const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  clearRect(...area) {
    drawn.delete(this.canvas);
    clearRect.apply(this, area);
  },
  fillText(text, x, y, ...rest) {
    const size = this.measureText(text);
    const matrix = this.getTransform();
    const [a, b] = [
      { x: x - size.actualBoundingBoxLeft, y: y - size.actualBoundingBoxAscent },
      { x: x + size.actualBoundingBoxRight, y: y + size.actualBoundingBoxDescent },
    ].map((corner) => matrix.transformPoint(corner));
    const box = new DOMRect(a.x, a.y, b.x - a.x, b.y - a.y);
    drawn.set(this.canvas, [...(drawn.get(this.canvas) ?? []), { text, box }]);
    fillText.call(this, text, x, y, ...rest);
  },
});

const SLACK = 1.5;
/** A line of a wrapped text has at least so many, on average. */
const FEWEST_LETTERS = 5;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const shown = (element) =>
  element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
const named = (element) => element.ariaLabel || element.textContent || element.outerHTML;
const inside = (box, frame) =>
  box.left >= frame.left - SLACK &&
  box.right <= frame.right + SLACK &&
  box.top >= frame.top - SLACK &&
  box.bottom <= frame.bottom + SLACK;

function common(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [width, height] = [Math.min(a.right, b.right) - left, Math.min(a.bottom, b.bottom) - top];
  return width > SLACK && height > SLACK ? new DOMRect(left, top, width, height) : null;
}

/** The boxes that an element's content must stay in, and those that it scrolls in. */
function framesOf(element, known) {
  if (element === document.body) return { fixed: [], scrolling: [], layer: null };
  if (!known.has(element)) {
    const outer = framesOf(element.parentElement, known);
    const { overflowX, position, clipPath } = getComputedStyle(element);
    const frames = { ...outer, unseen: outer.unseen || clipPath !== "none" };
    if (["sticky", "fixed"].includes(position) && !element.closest("table")) frames.layer = element;
    if (element.matches("[data-portal] > *")) frames.layer = element;
    if (["auto", "scroll"].includes(overflowX) || element.matches(".mantine-Spoiler-content")) {
      frames.scrolling = [...outer.scrolling, element.getBoundingClientRect()];
      frames.fixed = [];
    } else if (overflowX !== "visible" || element.matches(".mantine-Paper-root, td, th, main")) {
      frames.fixed = [...outer.fixed, element.getBoundingClientRect()];
    }
    known.set(element, frames);
  }
  return known.get(element);
}

/** Each line of text on the page, with its box and its frames. */
function* lines() {
  const known = new Map();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const { data: text, parentElement: element } = walker.currentNode;
    if (!text.trim() || !shown(element)) continue;
    const frames = framesOf(element, known);
    if (frames.unseen) continue;
    range.selectNode(walker.currentNode);
    const boxes = range.getClientRects();
    const squeezed = boxes.length > 2 && text.length < FEWEST_LETTERS * boxes.length;
    for (const { x, y, width, height } of boxes) {
      // A line's box is taller than its letters.
      const box = new DOMRect(x, y + 0.2 * height, width, 0.6 * height);
      yield { text, box, squeezed, ...frames };
    }
  }
  for (const canvas of all("canvas").filter(shown)) {
    const fixed = [new DOMRect(0, 0, canvas.width, canvas.height)];
    for (const line of drawn.get(canvas) ?? [])
      yield { ...line, fixed, scrolling: [], layer: canvas };
  }
}

function* layoutFaults() {
  if (document.documentElement.scrollWidth > innerWidth) yield "The page scrolls sideways";
  const seen = [];
  for (const line of lines()) {
    if (!line.fixed.every((frame) => inside(line.box, frame))) yield `Cut off: ${line.text}`;
    if (line.text.trim() !== "…" && line.text.includes("…")) yield `Shortened: ${line.text}`;
    if (line.squeezed) yield `Squeezed: ${line.text}`;
    const box = line.scrolling.reduce((part, frame) => part && common(part, frame), line.box);
    if (box) seen.push({ ...line, box });
  }
  seen.sort((a, b) => a.box.top - b.box.top);
  for (const [index, a] of seen.entries()) {
    for (let next = index + 1; seen[next]?.box.top < a.box.bottom; next++) {
      const b = seen[next];
      if (a.layer === b.layer && common(a.box, b.box)) yield `Overlap: ${a.text} / ${b.text}`;
    }
  }
  const pen = document.createElement("canvas").getContext("2d");
  for (const field of all("input:not([type=radio], [type=checkbox]), select").filter(shown)) {
    const { fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(field);
    const text = field.selectedOptions?.[0]?.text ?? (field.value || field.placeholder);
    const room = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    pen.font = `${fontSize} ${fontFamily}`;
    const spelledOut = field.closest(".mantine-InputWrapper-root")?.innerText.includes(text);
    if (field.type !== "file" && !spelledOut && pen.measureText(text).width > room + SLACK) {
      yield `Cut off in a field: ${text}`;
    }
  }
}

/** `names` are the data's own, which stay as the file spells them. Code is meant to be copied. */
function* wordingFaults(names) {
  const RAW = /\b[a-z0-9]+_\w+|\b[0-9a-f]{12,}\b|\d\.0*[1-9]\d{4,}|\de-\d|^(NaN|nan|null)$/;
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const texts = [
    ...all("canvas").flatMap((canvas) => (drawn.get(canvas) ?? []).map(({ text }) => text)),
    ...all("input[type=text], input:not([type])").map((field) => field.value || field.placeholder),
  ];
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    if (!parentElement.closest("code, pre, style, script")) texts.push(data);
  }
  for (const text of texts) {
    if (/(^|[:(] ?|\d )undefined/.test(text)) yield `Raw "undefined" in: ${text}`;
    const words = text.split(/[^\w.-]+/).map((word) => word.replace(/\.$/, ""));
    const raw = words.find((word) => RAW.test(word) && !names.some((name) => name.includes(word)));
    if (raw) yield `Raw "${raw}" in: ${text}`;
  }
}

function* chartFaults() {
  for (const drawing of all("canvas, .react-flow, [aria-label=Graph]")) {
    const buttons = all("button", drawing.closest("figure") ?? drawing).map(named);
    for (const wanted of ["Show as table", "Save as image"]) {
      if (!buttons.includes(wanted)) yield `No "${wanted}" for ${named(drawing.parentElement)}`;
    }
  }
}

const CONTROLS = "a[href], button, input, select, textarea, summary, [role=slider], [tabindex='0']";
/** Tab stops once in each of these, and the arrow keys or Backspace go on from there. */
const COMPOSITES =
  "[role=tablist], [role=radiogroup], .mantine-Input-wrapper, .mantine-Dropzone-root";
const stopOf = (control) =>
  control.closest(COMPOSITES) ?? (control.type === "radio" ? control.name : control);

function* tabOrderFaults() {
  const controls = all(CONTROLS).filter(
    (control) => control.checkVisibility() && !control.disabled,
  );
  const stops = new Set(controls.filter(({ tabIndex }) => tabIndex >= 0).map(stopOf));
  for (const control of controls) {
    if (!stops.has(stopOf(control))) yield `Not in the tab order: ${named(control)}`;
  }
  // What a drawing does on a click, its table or the form beside it does too.
  const served = `${CONTROLS}, ${COMPOSITES}, label, figure, .mantine-Checkbox-root, .mantine-Slider-root`;
  const points = (element) => getComputedStyle(element).cursor === "pointer";
  for (const element of all("body *").filter(shown).filter(points)) {
    if (
      !element.closest(served) &&
      !element.querySelector(CONTROLS) &&
      !points(element.parentElement)
    ) {
      yield `Not in the tab order: ${named(element)}`;
    }
  }
}

const focused = new Set();
addEventListener("focusin", ({ target }) => focused.add(stopOf(target)));

function unreached() {
  const controls = all(CONTROLS, document.querySelector("[aria-modal=true]") ?? document).filter(
    (control) => control.checkVisibility() && !control.disabled && !focused.has(stopOf(control)),
  );
  return [...new Map(controls.map((control) => [stopOf(control), named(control)])).values()];
}

/** Contrast is axe's slowest rule, so it gets one text of each color, size and background. */
function colorSamples() {
  const samples = new Map();
  for (const element of all("body *")) {
    const ownText = [...element.childNodes].some((node) => node.data?.trim());
    if (!(ownText || element.matches("input, select")) || !shown(element)) continue;
    const { color, fontSize, fontWeight } = getComputedStyle(element);
    const look = [color, fontSize, fontWeight];
    for (let above = element; above; above = above.parentElement) {
      const { backgroundColor, opacity } = getComputedStyle(above);
      if (backgroundColor !== "rgba(0, 0, 0, 0)" || opacity < 1)
        look.push(backgroundColor, opacity);
    }
    if (!samples.has(String(look))) samples.set(String(look), element);
  }
  return [...samples.values()];
}

/** Contrast is run apart. The other two are slow, and never find anything serious. */
const SKIPPED_RULES = ["color-contrast", "region", "aria-allowed-role"];

const frame = () => new Promise(requestAnimationFrame);
const moving = () =>
  document
    .getAnimations()
    .filter(({ playState, effect }) => playState === "running" && endsByItself(effect));
const endsByItself = (effect) => Number.isFinite(effect.getComputedTiming().endTime);

window.inspection = {
  /** Charts take their size in two frames. A button's label slides back after its spinner. */
  async still() {
    do {
      await Promise.allSettled(moving().map(({ finished }) => finished));
      await frame().then(frame);
    } while (moving().length);
  },
  layout: () => [...new Set(layoutFaults())],
  content: (names) => [
    ...new Set([...wordingFaults(names), ...chartFaults(), ...tabOrderFaults()]),
  ],
  async axe(colorsOnly) {
    const run = async (context, options) =>
      (await axe.run(context, { resultTypes: ["violations"], ...options })).violations;
    const colors = await run(colorSamples(), { runOnly: ["color-contrast"] });
    if (colorsOnly) return colors;
    const rules = Object.fromEntries(SKIPPED_RULES.map((id) => [id, { enabled: false }]));
    return [...colors, ...(await run(document, { rules }))];
  },
  /** Returns how many stops there are. Painting each on the way would be most of the cost. */
  startTabbing() {
    focused.clear();
    document.documentElement.style.opacity = 0;
    return unreached().length;
  },
  endTabbing() {
    document.documentElement.style.opacity = "";
    document.activeElement.blur();
    return unreached().map((name) => `Tab does not reach ${name}`);
  },
};
