/** Breaking text into lines for a canvas, which does not do it by itself. */

export type Measure = (text: string) => number;

/** `font` is a CSS font without its family, such as "600 13px". */
export function measureIn(font: string): Measure {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  pen.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return (text) => pen.measureText(text).width;
}

/**
 * Breaks after spaces and the joints of a column name, and inside a word only if it fits no line.
 * Past `mostLines` the middle is left out, since names tend to differ at their ends.
 */
export function wrapText(text: string, room: number, measure: Measure, mostLines = 6): string[] {
  const pieces = text
    .split(/(?<=[\s_/-])(?!\s)/)
    .flatMap((word) => (measure(word.trimEnd()) > room ? [...word] : word));
  const lines: string[] = [];
  for (const piece of pieces) {
    const longer = (lines.at(-1) ?? "") + piece;
    if (lines.length && measure(longer.trimEnd()) <= room) lines[lines.length - 1] = longer;
    else lines.push(piece);
  }
  if (lines.length > mostLines) lines.splice(mostLines - 2, lines.length - mostLines + 1, "…");
  return lines.map((line) => line.trimEnd());
}
