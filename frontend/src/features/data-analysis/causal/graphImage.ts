import type { Palette } from "@/components/charts/palette";

import { type Drawing, type Stroke, strokeLegend } from "./drawing";
import { NODE } from "./layers";

const [SCALE, MARGIN, HEADING, FOOTER, LEAST_WIDTH] = [2, 32, 48, 72, 820];
const CAVEAT = "Learned from the data. An edge is a hypothesis about cause, and proves none.";

/** The drawing as a PNG data URL, with its title, its legend and its caveat. */
export function graphImage(drawing: Drawing, title: string, palette: Palette): string {
  const inner = Math.max(drawing.width, LEAST_WIDTH);
  const [width, height] = [inner + 2 * MARGIN, drawing.height + HEADING + FOOTER + 2 * MARGIN];
  const canvas = Object.assign(document.createElement("canvas"), {
    width: width * SCALE,
    height: height * SCALE,
  });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const family = getComputedStyle(document.body).fontFamily;
  const write = (text: string, x: number, y: number, font: string, color: string, room = inner) => {
    Object.assign(pen, { font: `${font} ${family}`, fillStyle: color, globalAlpha: 1 });
    pen.fillText(text, x, y, room);
    return pen.measureText(text).width;
  };
  const trace = (line: string, { color, width, opacity, dashed }: Stroke) => {
    Object.assign(pen, {
      strokeStyle: color,
      fillStyle: color,
      lineWidth: width,
      globalAlpha: opacity,
    });
    pen.setLineDash(dashed ? [7, 5] : []);
    pen.stroke(new Path2D(line));
  };

  pen.scale(SCALE, SCALE);
  pen.fillStyle = palette.surface;
  pen.fillRect(0, 0, width, height);
  write(title, MARGIN, MARGIN + 14, "600 16px", palette.text);
  let left = MARGIN;
  for (const stroke of Object.values(strokeLegend(palette))) {
    trace(`M${left},${height - MARGIN - 30}h26`, stroke);
    left += 52 + write(stroke.label, left + 32, height - MARGIN - 26, "12px", palette.text);
  }
  write(CAVEAT, MARGIN, height - MARGIN, "12px", palette.muted);

  pen.translate((width - drawing.width) / 2, MARGIN + HEADING);
  for (const edge of drawing.edges) {
    trace(edge.line, edge);
    pen.fill(new Path2D(edge.head));
  }
  pen.setLineDash([]);
  pen.textAlign = "center";
  for (const { x, y, label, caption, color } of drawing.nodes) {
    const box = new Path2D();
    box.roundRect(x, y, NODE.width, NODE.height, 8);
    Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: 2, globalAlpha: 0.13 });
    pen.fill(box);
    pen.globalAlpha = 1;
    pen.stroke(box);
    write(label, x + NODE.width / 2, y + 19, "600 13px", palette.text, NODE.width - 12);
    write(caption, x + NODE.width / 2, y + 33, "11px", palette.muted);
  }
  return canvas.toDataURL("image/png");
}
