import { ActionIcon, Box, Group, Table, Text, Title, Tooltip } from "@mantine/core";
import type { ECElementEvent } from "echarts/core";
import { ChartColumn, ImageDown, Table2 } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";

import { download } from "@/lib/download";
import { formatShort } from "@/lib/format";

import { ScrollTable } from "../ScrollTable";
import { chartImage, createChart, type Instance } from "./engine";
import { type ChartOption, completeOption } from "./options";
import { usePalette } from "./palette";

export interface ChartTable {
  columns: string[];
  rows: (string | number)[][];
}

interface Props {
  /** Also the accessible name, and the heading of the saved image. */
  title: string;
  description?: ReactNode;
  /** A tooltip formatter returns plain lines of text; the first is its heading. */
  option: ChartOption;
  /** The same values, for the table view. */
  table: ChartTable;
  height?: number;
  controls?: ReactNode;
  onClick?: (event: ECElementEvent) => void;
}

export function Chart({
  title,
  description,
  option,
  table,
  height = 300,
  controls,
  onClick,
}: Props) {
  const palette = usePalette();
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<Instance>(null);
  const [asTable, setAsTable] = useState(false);
  const clicked = useEffectEvent((event: ECElementEvent) => onClick?.(event));

  useEffect(() => {
    const box = element.current as HTMLDivElement;
    const instance = createChart(box, palette);
    chart.current = instance;
    instance.on("click", (event) => clicked(event));
    const observer = new ResizeObserver(() => box.clientWidth && instance.resize());
    observer.observe(box);
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, [palette]);

  useEffect(() => {
    chart.current?.setOption(completeOption(option), { notMerge: true });
  }, [option, palette]);

  const save = () =>
    chart.current && download(chartImage(chart.current, title, palette), `${title}.png`);

  return (
    <Box component="figure" m={0} miw={0} aria-label={title}>
      <Group justify="space-between" align="flex-start" gap="xs" mb={6}>
        <Box flex="1 1 12rem" miw={0}>
          <Title order={3}>{title}</Title>
          {description && (
            <Text component="div" size="sm" c="dimmed">
              {description}
            </Text>
          )}
        </Box>
        <Group gap={4} wrap="nowrap">
          {controls}
          <ChartAction
            label={asTable ? "Show as chart" : "Show as table"}
            onClick={() => setAsTable(!asTable)}
          >
            {asTable ? <ChartColumn size={16} /> : <Table2 size={16} />}
          </ChartAction>
          <ChartAction label="Save as image" onClick={save}>
            <ImageDown size={16} />
          </ChartAction>
        </Group>
      </Group>
      <div
        ref={element}
        role="img"
        aria-label={title}
        hidden={asTable}
        style={{ height, overflow: "hidden" }}
      />
      {asTable && <ValuesTable title={title} table={table} height={Math.max(height, 360)} />}
    </Box>
  );
}

function ChartAction({
  label,
  ...button
}: {
  label: string;
  onClick: () => void;
  children: ReactNode;
}) {
  return (
    <Tooltip label={label}>
      <ActionIcon variant="subtle" color="gray" c="dimmed" aria-label={label} {...button} />
    </Tooltip>
  );
}

function ValuesTable({
  title,
  table,
  height,
}: {
  title: string;
  table: ChartTable;
  height: number;
}) {
  return (
    <ScrollTable label={title} maxHeight={height}>
      <Table.Thead>
        <Table.Tr>
          {table.columns.map((column, index) => (
            <Table.Th key={index}>{column}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {table.rows.map((row, position) => (
          <Table.Tr key={position}>
            {row.map((cell, index) => (
              <Table.Td key={index}>{typeof cell === "number" ? formatShort(cell) : cell}</Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}
