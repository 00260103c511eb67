import { Group, UnstyledButton } from "@mantine/core";

import { type LegendEntry, MARK, SYMBOL_PATHS } from "./marks";

interface Props {
  entries: LegendEntry[];
  hidden: string[];
  onToggle: (name: string) => void;
}

/** ECharts' own legend pages through long names, and the keyboard cannot reach it. */
export function Legend({ entries, hidden, onToggle }: Props) {
  return (
    <Group role="group" aria-label="Legend" gap="0 14px" mb={4}>
      {entries.map((entry) => (
        <UnstyledButton
          key={entry.name}
          py={3}
          mih={24}
          maw="100%"
          aria-pressed={!hidden.includes(entry.name)}
          td={hidden.includes(entry.name) ? "line-through" : undefined}
          onClick={() => onToggle(entry.name)}
        >
          <LegendItem entry={entry} />
        </UnstyledButton>
      ))}
    </Group>
  );
}

export function LegendItem({ entry: { name, color, symbol, line } }: { entry: LegendEntry }) {
  return (
    <Group component="span" gap={4} wrap="nowrap" fz="xs" lh={1.3}>
      <svg width={MARK.width} height={MARK.height} aria-hidden style={{ flex: "none" }}>
        {line && (
          <path
            d={MARK.line}
            stroke={color}
            strokeWidth={line.width}
            strokeDasharray={line.dash?.join(" ")}
            opacity={line.opacity}
          />
        )}
        {symbol && <path d={SYMBOL_PATHS[symbol]} fill={color} />}
      </svg>
      <span style={{ minWidth: 0 }}>{name}</span>
    </Group>
  );
}
