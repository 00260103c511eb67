/** Fits an option to the width at hand, so that every name and title is shown in full. */

import { formatShort } from "@/lib/format";
import { measureIn, wrapText } from "@/lib/wrapText";
import { type ChartOption, LINE_HEIGHT } from "./options";
import { withTextTooltips } from "./tooltips";

const LEAST_PLOT_HEIGHT = 100;
/** The ticks and the first line of the title, below the plot. */
const AXIS_HEIGHT = 56;
/** ECharts hides ticks that collide, which leaves the rest unevenly spaced. */
const ROOM_FOR_A_TICK = 72;

export interface Size {
  height?: number;
  /** Instead of a height: the least room for each name of a `namesAxis`. */
  rowHeight?: number;
}

interface Axis {
  name?: string;
  data?: string[];
  axisLabel?: object;
  splitNumber?: number;
}

export function fitChart(option: ChartOption, width: number, size: Size) {
  const measure = measureIn("500 12px");
  const wrapped = (text: string, room: number) => wrapText(text, room, measure).join("\n");
  const lines = (text: string) => text.split("\n").length;
  const fitAxis = (axis: Axis, nameRoom: number, titleRoom: number): Axis => ({
    ...axis,
    name: wrapped(axis.name ?? "", titleRoom),
    ...(axis.data && {
      axisLabel: {
        interval: 0,
        lineHeight: LINE_HEIGHT,
        formatter: (name: string) => wrapped(name, nameRoom),
        ...axis.axisLabel,
      },
    }),
  });

  let { height = 300 } = size;
  let axes = {};
  if (option.xAxis && option.yAxis) {
    const [x, y] = [option.xAxis as Axis, option.yAxis as Axis];
    const grid = { left: 4, right: 16, top: 10, bottom: 4, ...option.grid };
    const nameRoom = Math.min(Math.max((size.rowHeight ? 0.42 : 0.25) * width, 100), 420);
    const names = y.data ?? [];
    const side = Math.min(nameRoom, Math.max(50, ...names.map(measure)));
    const plotWidth = width - side - Number(grid.right) - 20;
    // Asked for three or four steps, ECharts takes steps of 30%, and ends a rate's axis at 120%.
    const splitNumber = plotWidth >= 5 * ROOM_FOR_A_TICK ? 5 : 2;
    const xAxis = fitAxis({ splitNumber, ...x }, plotWidth / (x.data?.length ?? 1) - 8, plotWidth);
    if (size.rowHeight) {
      const tallest = Math.max(1, ...names.map((name) => lines(wrapped(name, nameRoom))));
      const plot = names.length * Math.max(size.rowHeight, LINE_HEIGHT * tallest + 8);
      const below = AXIS_HEIGHT + LINE_HEIGHT * (lines(xAxis.name ?? "") - 1);
      height = Math.max(plot, LEAST_PLOT_HEIGHT) + Number(grid.top) + below;
    }
    axes = {
      grid: { ...grid, outerBoundsMode: "same", outerBoundsContain: "all" },
      xAxis,
      yAxis: fitAxis(y, nameRoom, height - AXIS_HEIGHT - Number(grid.top)),
    };
  }
  const tooltip = {
    valueFormatter: (value: unknown) =>
      typeof value === "number" ? formatShort(value) : String(value ?? "–"),
    ...option.tooltip,
  };
  return { height, option: withTextTooltips({ ...option, ...axes, tooltip }) as ChartOption };
}
