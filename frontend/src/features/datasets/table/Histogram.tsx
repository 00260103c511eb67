import { Box, Group, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { seriesColor, usePalette } from "@/components/charts/palette";
import { formatShort, plural } from "@/lib/format";

const HEIGHT = 80;

export const binRange = ({ low, high }: Schemas["Bin"]) =>
  low === high ? formatShort(low) : `${formatShort(low)} to ${formatShort(high)}`;

const describeBin = (bin: Schemas["Bin"]) => `${binRange(bin)}: ${plural(bin.count, "row")}`;

export function Histogram({ name, numbers }: { name: string; numbers: Schemas["NumberSummary"] }) {
  const color = seriesColor(usePalette(), 0);
  const { histogram } = numbers;
  const tallest = Math.max(...histogram.map(({ count }) => count));
  return (
    <Box>
      <svg
        role="img"
        aria-label={`Distribution of ${name}. ${histogram.map(describeBin).join("; ")}`}
        viewBox={`0 0 ${histogram.length} ${HEIGHT}`}
        preserveAspectRatio="none"
        width="100%"
        height={HEIGHT}
        display="block"
      >
        {histogram.map((bin, index) => {
          // A single row still shows, so that an outlier is not taken for an empty range.
          const height = bin.count && Math.max(1.5, (HEIGHT * bin.count) / tallest);
          return (
            <g key={index}>
              <title>{describeBin(bin)}</title>
              <rect x={index} width={1} height={HEIGHT} fill="transparent" />
              <rect
                x={index + 0.06}
                y={HEIGHT - height}
                width={0.88}
                height={height}
                fill={color}
              />
            </g>
          );
        })}
      </svg>
      <Group justify="space-between" gap="xs" mt={4} fz="xs" c="dimmed">
        <span>{formatShort(numbers.minimum)}</span>
        <span>{formatShort(numbers.maximum)}</span>
      </Group>
      <Text size="xs">
        Median {formatShort(numbers.median)} · mean {formatShort(numbers.mean)}
      </Text>
    </Box>
  );
}
