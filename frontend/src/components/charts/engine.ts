/** The parts of ECharts that the dashboard ships, and their look. */

import {
  BarChart,
  CustomChart,
  HeatmapChart,
  LineChart,
  ParallelChart,
  RadarChart,
  ScatterChart,
} from "echarts/charts";
import {
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
} from "echarts/components";
import { init, use as register } from "echarts/core";
import { LabelLayout } from "echarts/features";
import { CanvasRenderer } from "echarts/renderers";

import { LINE_HEIGHT } from "./options";
import type { Palette } from "./palette";

register([
  BarChart,
  CustomChart,
  HeatmapChart,
  LineChart,
  ParallelChart,
  RadarChart,
  ScatterChart,
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
  LabelLayout,
  CanvasRenderer,
]);

export type Instance = ReturnType<typeof init>;

export function createChart(
  element: HTMLElement,
  palette: Palette,
  size: { width: number; height: number },
): Instance {
  const { text, muted, grid, axis, surface } = palette;
  const axes = {
    axisLine: { lineStyle: { color: axis } },
    axisTick: { show: false },
    axisLabel: { color: muted },
    splitLine: { lineStyle: { color: grid } },
    nameTextStyle: { color: muted, fontWeight: 500, lineHeight: LINE_HEIGHT },
  };
  const theme = {
    color: [...palette.series],
    animation: false,
    textStyle: { fontFamily: getComputedStyle(element).fontFamily },
    bar: { barMaxWidth: 22, itemStyle: { borderRadius: 2 } },
    valueAxis: axes,
    logAxis: axes,
    categoryAxis: { ...axes, axisLabel: { color: text } },

    visualMap: { textStyle: { color: muted } },
    tooltip: {
      confine: true,
      backgroundColor: surface,
      borderColor: axis,
      textStyle: { color: text, fontSize: 12 },
      extraCssText: "max-width: 340px; white-space: normal; overflow-wrap: anywhere;",
    },
  };
  return init(element, theme, size);
}
