import type { Palette } from "@/components/charts/palette";
import { saveImage, setFont } from "@/components/charts/saveImage";
import { DASH, type Drawing, LABEL, strokeLegend } from "./drawing";

const CAVEAT = "Learned from the data. An edge is a hypothesis about cause, and proves none.";

export function saveGraphImage(drawing: Drawing, title: string, palette: Palette) {
  const { box, width, height } = drawing;
  const paint = (pen: CanvasRenderingContext2D) => {
    for (const { line, head, color, width: lineWidth, opacity, dashed } of drawing.edges) {
      Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth, globalAlpha: opacity });
      pen.setLineDash(dashed ? DASH : []);
      pen.stroke(new Path2D(line));
      pen.fill(new Path2D(head));
    }
    pen.setLineDash([]);
    pen.textAlign = "center";
    for (const { x, y, lines, caption, color } of drawing.nodes) {
      const outline = new Path2D();
      outline.roundRect(x, y, box.width, box.height, 8);
      Object.assign(pen, { strokeStyle: color, fillStyle: color, lineWidth: 2, globalAlpha: 0.13 });
      pen.fill(outline);
      pen.globalAlpha = 1;
      pen.stroke(outline);
      const [middle, top] = [
        x + box.width / 2,
        y + (box.height - LABEL.line * lines.length - 11) / 2,
      ];
      setFont(pen, LABEL.font, palette.text);
      lines.forEach((line, index) => pen.fillText(line, middle, top + index * LABEL.line));
      setFont(pen, "11px", palette.muted);
      pen.fillText(caption, middle, top + lines.length * LABEL.line);
    }
  };
  const legend = Object.values(strokeLegend(palette));
  saveImage({ title, note: CAVEAT, legend, width, height, paint }, palette);
}
