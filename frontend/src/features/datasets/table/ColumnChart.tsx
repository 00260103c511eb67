import type { Column } from "@/api/datasets";
import { Chart } from "@/components/charts/Chart";
import { bars, valueAxis } from "@/components/charts/options";
import { usePalette } from "@/components/charts/palette";
import { formatCount, plural } from "@/lib/format";
import { binRange } from "./Histogram";

const MOST_DRAWN = 30;

/** A column's distribution in full size, with its table view and saving. */
export default function ColumnChart({ column }: { column: Column }) {
  const palette = usePalette();
  const { name, numbers, values, distinct } = column;
  const all =
    numbers?.histogram.map((bin) => ({ value: binRange(bin), count: bin.count })) ?? values;
  const drawn = numbers ? all : all.slice(0, MOST_DRAWN);
  return (
    <Chart
      title={`Distribution of ${name}`}
      description={
        !numbers &&
        drawn.length < distinct &&
        `The ${drawn.length} most frequent of ${plural(distinct, "value")}.`
      }
      rowHeight={24}
      option={bars(
        palette,
        drawn.map(({ value }) => value),
        valueAxis("Rows"),
        formatCount,
        [{ data: drawn.map(({ count }) => count) }],
      )}
      table={{
        columns: [name, "Rows"],
        rows: all.map(({ value, count }) => [value, formatCount(count)]),
      }}
    />
  );
}
