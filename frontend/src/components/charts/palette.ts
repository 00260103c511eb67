import { useComputedColorScheme } from "@mantine/core";

// The series start with Okabe and Ito's colors, which stay apart under color blindness.
// prettier-ignore
const PALETTES = {
  light: {
    series: ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255", "#44aa99", "#6b4226", "#6f7785"],
    text: "#1b2333",
    muted: "#596378",
    grid: "#e9ecf2",
    axis: "#c3c9d6",
    surface: "#ffffff",
    /** The "before" of a comparison, and whatever is only context. */
    neutral: "#8790a3",
    /** From none to all; `text` is legible on the whole of it. */
    ramp: ["#f0f5fb", "#4aa3df"],
  },
  dark: {
    series: ["#56b4e9", "#e69f00", "#2fc79b", "#e58fbf", "#a8a2ff", "#ff7f45", "#f0e442", "#5f8fdb", "#b5c96b", "#9fe3e0", "#c9a184", "#b8bfcc"],
    text: "#e4e8f0",
    muted: "#a0aabf",
    grid: "#273044",
    axis: "#46526c",
    surface: "#19202f",
    neutral: "#8590a8",
    ramp: ["#212b40", "#1668a5"],
  },
} as const;

export type Palette = (typeof PALETTES)[keyof typeof PALETTES];

export function usePalette(): Palette {
  return PALETTES[useComputedColorScheme("light", { getInitialValueInEffect: false })];
}

export function seriesColor(palette: Palette, index: number): string {
  return palette.series[index % palette.series.length] as string;
}

const SYMBOLS = ["circle", "diamond", "triangle", "rect"];
const DASHES = ["solid", "dashed", "dotted"] as const;

/** Spread into a series: twelve pairs of symbol and dash, so that color is not the only cue. */
export function seriesMarks(index: number) {
  return {
    symbol: SYMBOLS[index % SYMBOLS.length],
    lineStyle: { type: DASHES[Math.floor(index / SYMBOLS.length) % DASHES.length], width: 2 },
  };
}

/** The sides of a comparison with their colors; with no "before", the one side under `alone`. */
export function beforeAndAfter<T>(
  palette: Palette,
  before: T | null | undefined,
  after: T,
  alone: string,
) {
  return [
    ...(before ? [{ name: "Before", color: palette.neutral, side: before }] : []),
    { name: before ? "After" : alone, color: palette.series[0], side: after },
  ];
}
