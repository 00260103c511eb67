import { download } from "@/lib/download";
import { measureIn, wrapText } from "@/lib/wrapText";
import { type LegendEntry, MARK, SYMBOL_PATHS } from "./marks";
import type { Palette } from "./palette";

export interface Picture {
  title: string;
  /** What a reader must know, also where the image travels alone. */
  note?: string;
  legend: LegendEntry[];
  width: number;
  height: number;
  /** Draws from 0, 0 to `width`, `height`. */
  paint: (pen: CanvasRenderingContext2D) => void;
}

export const IMAGE_SCALE = 2;
const [MARGIN, LEAST_WIDTH, LINE] = [24, 480, 17];
const [TITLE_FONT, TEXT_FONT] = ["600 15px", "12px"];

export function setFont(pen: CanvasRenderingContext2D, font: string, color: string) {
  pen.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  pen.fillStyle = color;
}

/** Downloads a PNG of the picture under its title, its note and its legend. */
export function saveImage({ title, note = "", legend, paint, ...size }: Picture, palette: Palette) {
  const width = Math.max(size.width, LEAST_WIDTH);
  const titleLines = wrapText(title, width, measureIn(TITLE_FONT));
  const noteLines = note ? wrapText(note, width, measureIn(TEXT_FONT), Infinity) : [];
  const noteTop = (LINE + 3) * titleLines.length;
  const flowed = flow(legend, width, noteTop + LINE * noteLines.length + 8);
  const canvas = Object.assign(document.createElement("canvas"), {
    width: IMAGE_SCALE * (width + 2 * MARGIN),
    height: IMAGE_SCALE * (flowed.bottom + size.height + 2 * MARGIN),
  });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const write = (lines: string[], x: number, y: number, pitch = LINE) =>
    lines.forEach((line, index) => pen.fillText(line, x, y + index * pitch));

  pen.fillStyle = palette.surface;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(IMAGE_SCALE, IMAGE_SCALE);
  pen.translate(MARGIN, MARGIN);
  pen.textBaseline = "top";
  setFont(pen, TITLE_FONT, palette.text);
  write(titleLines, 0, 0, LINE + 3);
  setFont(pen, TEXT_FONT, palette.muted);
  write(noteLines, 0, noteTop);
  setFont(pen, TEXT_FONT, palette.text);
  for (const { entry, lines, x, y } of flowed.places) {
    paintMark(pen, entry, x, y);
    write(lines, x + MARK.width + 4, y);
  }
  pen.translate((width - size.width) / 2, flowed.bottom);
  paint(pen);
  download(canvas.toDataURL("image/png"), `${title}.png`);
}

/** The legend's entries from left to right, in as many rows as they need. */
function flow(legend: LegendEntry[], width: number, top: number) {
  const measure = measureIn(TEXT_FONT);
  let [x, y, bottom] = [0, top, top];
  const places = legend.map((entry) => {
    const lines = wrapText(entry.name, width - MARK.width - 4, measure);
    const taken = MARK.width + 4 + Math.max(...lines.map(measure));
    if (x + taken > width) [x, y] = [0, bottom];
    const place = { entry, lines, x, y };
    x += taken + 14;
    bottom = Math.max(bottom, y + LINE * lines.length + 3);
    return place;
  });
  return { places, bottom: bottom + 8 };
}

function paintMark(pen: CanvasRenderingContext2D, entry: LegendEntry, x: number, y: number) {
  const { color, symbol, line } = entry;
  pen.save();
  pen.translate(x, y);
  Object.assign(pen, { fillStyle: color, strokeStyle: color });
  if (symbol) pen.fill(new Path2D(SYMBOL_PATHS[symbol]));
  if (line) {
    Object.assign(pen, { lineWidth: line.width, globalAlpha: line.opacity ?? 1 });
    pen.setLineDash(line.dash ?? []);
    pen.stroke(new Path2D(MARK.line));
  }
  pen.restore();
}
