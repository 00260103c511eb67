/** The parts of ECharts that the dashboard ships, and their look. */

import {
  BarChart,
  BoxplotChart,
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

import type { Palette } from "./palette";

register([
  BarChart,
  BoxplotChart,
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

export function createChart(element: HTMLElement, palette: Palette): Instance {
  const { text, muted, grid, axis, surface } = palette;
  const axes = {
    axisLine: { lineStyle: { color: axis } },
    axisTick: { show: false },
    axisLabel: { color: muted },
    splitLine: { lineStyle: { color: grid } },
    nameTextStyle: { color: muted, fontWeight: 500 },
  };
  return init(element, {
    color: [...palette.series],
    animation: false,
    textStyle: { fontFamily: getComputedStyle(element).fontFamily },
    bar: { barMaxWidth: 22, itemStyle: { borderRadius: 2 } },
    valueAxis: axes,
    logAxis: axes,
    categoryAxis: { ...axes, axisLabel: { color: text } },
    legend: { textStyle: { color: text }, pageTextStyle: { color: muted }, inactiveColor: axis },
    visualMap: { textStyle: { color: muted } },
    tooltip: {
      confine: true,
      backgroundColor: surface,
      borderColor: axis,
      textStyle: { color: text, fontSize: 12 },
      extraCssText: "max-width: 340px; white-space: normal; overflow-wrap: anywhere;",
    },
  });
}

/** The chart as a PNG data URL, under its title. */
export function chartImage(chart: Instance, title: string, palette: Palette): string {
  const [scale, margin, heading] = [2, 32, 64];
  const plot = chart.renderToCanvas({ pixelRatio: scale, backgroundColor: palette.surface });
  const canvas = Object.assign(document.createElement("canvas"), {
    width: plot.width + 2 * margin,
    height: plot.height + 2 * margin + heading,
  });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = palette.surface;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = palette.text;
  context.font = `600 ${15 * scale}px ${getComputedStyle(chart.getDom()).fontFamily}`;
  context.textBaseline = "top";
  context.fillText(title, margin, margin, plot.width);
  context.drawImage(plot, margin, margin + heading);
  return canvas.toDataURL("image/png");
}
