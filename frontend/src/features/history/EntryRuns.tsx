import { Anchor, Checkbox, Group, Text } from "@mantine/core";
import { Link } from "react-router";

import { useGlossary } from "@/api/glossary";
import { type DataColumn, DataTable } from "@/components/DataTable";
import { RunBadges } from "@/components/runs/RunBadges";
import {
  distinctNames,
  INDIVIDUAL_METRICS,
  leadingUtility,
  type RunSummary,
} from "@/components/runs/runs";
import { StepLine } from "@/components/runs/settings";
import { valueText } from "@/lib/estimate";
import type { Entry } from "./api";
import { ParetoBadge } from "./ParetoBadge";

interface Props {
  /** With at least its baseline run. */
  entry: Entry;
  selected: string[];
  onSelect: (runIds: string[], on: boolean) => void;
}

export function EntryRuns({ entry: { runs, trade_off }, selected, onSelect }: Props) {
  const glossary = useGlossary();
  const baseline = runs[0] as RunSummary;
  const names = distinctNames(runs.map(({ title }) => title));
  const utility = leadingUtility(baseline.utility);
  const aims = runs.flatMap(({ steps }) => steps.map(({ notion }) => notion));
  const notions = [
    ...new Set([trade_off?.notion ?? "", ...aims, "statistical_parity", "equalized_odds"]),
  ].filter((id) => id in baseline.gaps);
  const measure = (id: string, of: "utility" | "gaps" | "metrics"): DataColumn<RunSummary> => {
    const text = (run: RunSummary) => valueText(run[of][id], glossary.format(id));
    return {
      title: glossary.title(id) + (of === "gaps" ? " gap" : ""),
      right: true,
      cell: (run) => (
        <Text size="sm" fw={500} style={{ whiteSpace: "nowrap" }}>
          {run !== baseline && (
            <Text span inherit c="dimmed" fw={400}>
              {text(baseline)} →{" "}
            </Text>
          )}
          {text(run)}
        </Text>
      ),
    };
  };
  const name = (run: RunSummary, index: number) => (
    <>
      <Group gap="xs">
        <Anchor component={Link} to={`/runs/${run.id}`} inherit>
          {names[index]}
        </Anchor>
        {trade_off?.pareto_optimal.includes(run.id) && (
          <ParetoBadge
            among={`${glossary.title(trade_off.utility)} and the ${glossary.title(trade_off.notion)} gap`}
          />
        )}
      </Group>
      {run.steps.map((step) => (
        <StepLine key={step.method} step={step} />
      ))}
      <RunBadges of={run} />
    </>
  );
  return (
    <DataTable
      label="Runs, before and after"
      rows={runs}
      columns={[
        {
          cell: ({ id }, index) => (
            <Checkbox
              aria-label={`Select ${names[index]}`}
              checked={selected.includes(id)}
              onChange={(event) => onSelect([id], event.currentTarget.checked)}
            />
          ),
        },
        { title: "Run", minWidth: 260, cell: name },
        measure(utility, "utility"),
        ...notions.map((id) => measure(id, "gaps")),
        ...INDIVIDUAL_METRICS.map((id) => measure(id, "metrics")),
      ]}
    />
  );
}
