/** The sample beside each name of a legend, for the screen and for a saved image. */

import type { ChartOption } from "./options";

export interface LegendEntry {
  name: string;
  color: string;
  symbol?: string;
  line?: { width: number; dash?: number[]; opacity?: number };
}

export const MARK = { width: 26, height: 12, line: "M0,6h26" };

export const SYMBOL_PATHS: Record<string, string> = {
  circle: "M8.5,6a4.5,4.5 0 1 0 9,0a4.5,4.5 0 1 0 -9,0",
  diamond: "M13,0.5l5.5,5.5l-5.5,5.5l-5.5,-5.5z",
  triangle: "M13,1l5,10h-10z",
  rect: "M8.5,1.5h9v9h-9z",
};

const DASHES: Record<string, number[]> = { dashed: [6, 3], dotted: [2, 2] };

interface Series {
  type: string;
  name?: string;
  color: string;
  symbol?: string;
  lineStyle?: { type?: string };
}

/** One entry for each series that has a name. Such a series must give its color. */
export function legendOf(option: ChartOption): LegendEntry[] {
  return ([option.series].flat() as Series[]).flatMap(
    ({ type, name, color, symbol, lineStyle }) => {
      if (name === undefined) return [];
      if (!["line", "radar", "parallel"].includes(type)) {
        return { name, color, symbol: symbol ?? (type === "bar" ? "rect" : "circle") };
      }
      return { name, color, symbol, line: { width: 2, dash: DASHES[lineStyle?.type ?? ""] } };
    },
  );
}
