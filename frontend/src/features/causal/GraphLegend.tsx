import { Group, Stack, Text } from "@mantine/core";

import { LegendItem } from "@/components/charts/Legend";
import { usePalette } from "@/components/charts/palette";
import { ROLE_NAMES, roleColor, strokeLegend } from "./drawing";

const MEANINGS = {
  sensitive: "forms the groups",
  mediator: "passes influence on",
  confounder: "shapes group and outcome",
  target: "what is explained",
} as const;

export function GraphLegend() {
  const palette = usePalette();
  return (
    <Stack gap={6} role="group" aria-label="Legend">
      <Group gap="4px 20px">
        {(Object.keys(MEANINGS) as (keyof typeof MEANINGS)[]).map((role) => (
          <Group key={role} gap={6} wrap="nowrap">
            <svg width={18} height={14} aria-hidden color={roleColor(role, palette)}>
              <rect
                x={1}
                y={1}
                width={16}
                height={12}
                rx={3}
                fill="currentColor"
                fillOpacity={0.13}
                stroke="currentColor"
                strokeWidth={2}
              />
            </svg>
            <Text size="xs">
              <b>{ROLE_NAMES[role]}</b>: {MEANINGS[role]}
            </Text>
          </Group>
        ))}
      </Group>
      <Group gap="4px 20px">
        {Object.values(strokeLegend(palette)).map((entry) => (
          <LegendItem key={entry.name} entry={entry} />
        ))}
      </Group>
    </Stack>
  );
}
