import { Badge, Code, Group, Radio, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { capitalize, FORMATS, type Unit } from "@/lib/format";
import { Breakable } from "../Breakable";
import { DataTable } from "../DataTable";
import { EstimateValue } from "../EstimateValue";
import { TermLabel, TitleLabel } from "../TermLabel";
import { TextLink } from "../TextLink";
import { LevelBadge, levelOf } from "../LevelBadge";

type Content = Schemas["ResultTable"];

const MOST_UNSCROLLED = 24;
const COLORS = { better: "teal", worse: "orange" };

interface Props {
  table: Content | undefined;
  /** Whether to show its title, which no heading above it gives. */
  titled?: boolean;
  /** Badges to follow a row's name. */
  marks?: (row: number) => ReactNode;
  /** For a table whose rows have keys. */
  choice?: { selected: string; onSelect: (key: string) => void };
}

/** A table of a report. Its first column names the rows. */
export function ResultTable({ table, titled, marks, choice }: Props) {
  if (!table?.rows.length) return null;
  const { title, columns, rows, notes, about_rows: about } = table;
  const named = (cell: ReactNode, row: number) => {
    const { term, run, note, aside } = about[row] ?? {};
    const name = term ? <TermLabel id={term} /> : cell;
    return (
      <>
        {run ? <TextLink to={`/runs/${run}`}>{name}</TextLink> : name} {marks?.(row)}
        <Text size="xs" c="dimmed" maw={620}>
          {note || aside}
        </Text>
      </>
    );
  };
  const radio = ([name]: Content["rows"][0], row: number) => {
    const key = about[row]?.key;
    return (
      key && (
        <Radio
          name={title}
          aria-label={`Select ${name as string}`}
          checked={key === choice?.selected}
          onChange={() => choice?.onSelect(key)}
        />
      )
    );
  };
  return (
    <div>
      {titled && <Title order={3}>{title}</Title>}
      <DataTable<Content["rows"][0]>
        label={title}
        maxHeight={rows.length > MOST_UNSCROLLED ? 640 : undefined}
        rows={rows}
        heading={(_, row) => {
          const heading = about[row]?.heading;
          return heading && heading !== about[row - 1]?.heading && <TitleLabel title={heading} />;
        }}
        selected={(cells) => about[rows.indexOf(cells)]?.key === (choice?.selected ?? null)}
        columns={[
          choice && { cell: radio },
          ...columns.map((column, index) => ({
            title: <TitleLabel title={column.title} />,
            right: Boolean(column.unit),
            minWidth: index ? undefined : 180,
            cell: (cells: Content["rows"][0], row: number) => {
              const unit = about[row]?.unit ?? column.unit;
              const cell = <Cell cell={cells[index]} column={column} unit={unit} />;
              return index ? cell : named(cell, row);
            },
          })),
        ]}
      />
      {notes.map((note) => (
        <Text key={note} size="xs" c="dimmed" mt="xs">
          {note}
        </Text>
      ))}
    </div>
  );
}

interface CellProps {
  cell?: Content["rows"][0][0];
  column: Schemas["Column"];
  unit: Unit | null;
}

function Cell({ cell, column, unit }: CellProps) {
  const format = FORMATS[unit ?? "exact"];
  if (cell == null) return null;
  if (typeof cell === "number") return format(cell);
  if (typeof cell === "string") {
    const level = column.is_verdict && levelOf(cell);
    if (level) return <LevelBadge level={level} />;
    if (column.unit) return <span style={{ whiteSpace: "nowrap" }}>{cell}</span>;
    return column.is_code ? <Code>{cell}</Code> : <Breakable text={cell} />;
  }
  return (
    <Group gap={6} wrap="nowrap" justify="flex-end">
      {"mark" in cell && (
        <Badge color={cell.effect ? COLORS[cell.effect] : "gray"} flex="none">
          {capitalize(cell.effect ?? "")} {cell.mark}
        </Badge>
      )}
      <EstimateValue estimate={cell} format={format} />
    </Group>
  );
}
