/** How one row's result and values are shown. */

import { Anchor, Badge, Group, Text } from "@mantine/core";
import { ArrowRight, Check, X } from "lucide-react";
import { Link } from "react-router";

import { useCurrentRun } from "@/api/runs";
import { Breakable } from "@/components/Breakable";
import { TextLink } from "@/components/TextLink";
import { formatNumber, formatPercent } from "@/lib/format";
import { rowName, useRowAddress } from "./address";
import type { Inspection, RowResult, Setup } from "./api";

type Value = string | number | null | undefined;

/** Never rounded: an option works exactly as it is written. */
export const spelled = (value: Value) => (value == null ? "(blank)" : String(value));

export function RowLink({ row }: { row: number }) {
  return (
    <Anchor component={Link} to={useRowAddress()(row)} inherit style={{ whiteSpace: "nowrap" }}>
      {rowName(row)}
    </Anchor>
  );
}

export function Decision({ favorable, size }: { favorable: boolean; size?: string }) {
  const { labels } = useCurrentRun();
  const Icon = favorable ? Check : X;
  return (
    <Badge
      color={favorable ? "teal" : "orange"}
      size={size}
      leftSection={<Icon size={13} aria-label={favorable ? "Favorable" : "Unfavorable"} />}
    >
      {favorable ? labels?.favorable : labels?.unfavorable}
    </Badge>
  );
}

interface ResultProps {
  result: RowResult;
  large?: boolean;
  /** Whether the score may move below the decision. */
  wraps?: boolean;
}

export function ResultLine({ result, large, wraps = large }: ResultProps) {
  const { labels } = useCurrentRun();
  const { favorable, score, chance } = result;
  return (
    <div>
      <Group gap="2px 10px" wrap={wraps ? "wrap" : "nowrap"}>
        {favorable !== null && <Decision favorable={favorable} size={large ? "xl" : "md"} />}
        <Text size={large ? "lg" : "sm"} fw={large ? 650 : 400} style={{ whiteSpace: "nowrap" }}>
          {large && (
            <Text span size="sm" c="dimmed">
              {labels ? "Score " : "Prediction "}
            </Text>
          )}
          {formatNumber(score)}
        </Text>
      </Group>
      {large && chance != null && chance > 0 && chance < 1 && (
        <Text size="xs" c="dimmed" mt={4}>
          Decided by a draw: {formatPercent(chance)} of draws are favorable.
        </Text>
      )}
    </div>
  );
}

interface ChangeProps {
  person: Inspection;
  changes: Record<string, Value>;
}

export function ChangeList({ person: { cells, values }, changes }: ChangeProps) {
  // A number is written as its change is, whatever decimal mark the file has.
  const before = (column: string) =>
    typeof values[column] === "number" ? values[column] : cells[column];
  return Object.entries(changes).map(([column, value]) => (
    <div key={column} style={{ overflowWrap: "anywhere" }}>
      <Text size="xs" c="dimmed">
        <Breakable text={column} />
      </Text>
      <Group gap={6}>
        <Text size="sm">{spelled(before(column))}</Text>
        <ArrowRight size={14} aria-label="becomes" />
        <Text size="sm" fw={650}>
          {spelled(value)}
        </Text>
      </Group>
    </div>
  ));
}

/** What counterfactuals assume, and where the user can change it. */
export function GraphNote({ setup, children }: { setup: Setup; children?: string }) {
  const { experiment } = useCurrentRun();
  return (
    <Text size="sm" c="dimmed" maw={900}>
      Carried effects are estimates that data cannot confirm. {setup.graph_note} {children}{" "}
      <TextLink to={`/data/${experiment.dataset_id}/causal`}>Open the causal graph</TextLink>
    </Text>
  );
}

export const BLIND =
  "This model never sees the group, so changing it alone cannot change any result. That says nothing about whether the group matters through other columns.";

export const EFFORT =
  "Effort adds up each number's change in standard deviations, and 1 for each changed category.";

export function Notes({ notes }: { notes: string[] }) {
  return notes.map((note) => (
    <Text key={note} size="sm" c="dimmed" maw={820}>
      {note}
    </Text>
  ));
}
