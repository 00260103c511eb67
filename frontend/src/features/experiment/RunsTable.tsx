import { Radio, Text } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { type DataColumn, DataTable } from "@/components/DataTable";
import { EstimateValue } from "@/components/EstimateValue";
import { LevelBadge } from "@/components/LevelBadge";
import { RunBadges } from "@/components/runs/RunBadges";
import { leadingUtility, type Run } from "@/components/runs/runs";
import type { Estimate } from "@/lib/estimate";
import { changeFormat, type Format, formatList, formatNumber } from "@/lib/format";

export interface RunsProps {
  /** The baseline first. */
  runs: Run[];
  names: string[];
  notion: string;
  /** Of the notion, one for each run. */
  gaps: Estimate[];
  selected: string;
  onSelect: (runId: string) => void;
}

export function RunsTable({ runs, names, notion, gaps, selected, onSelect }: RunsProps) {
  const glossary = useGlossary();
  const baseline = runs[0] as Run;
  const utility = leadingUtility(baseline.utility);
  const aims = ({ steps }: Run) => [...new Set(steps.map((step) => glossary.title(step.notion)))];
  const name = (run: Run, index: number) => (
    <>
      {run !== baseline && (
        <Radio
          name="run"
          label={names[index]}
          checked={run.id === selected}
          onChange={() => onSelect(run.id)}
        />
      )}
      <Text component="div" size="sm" pl={32}>
        {run === baseline ? (
          names[index]
        ) : (
          <Text size="xs" c="dimmed">
            Aimed at: {formatList(aims(run))}
          </Text>
        )}
        <RunBadges of={run} />
      </Text>
    </>
  );
  const measure = (
    title: string,
    format: Format,
    of: (run: Run) => Estimate | undefined,
  ): DataColumn<Run>[] => [
    { title, right: true, cell: (run) => <EstimateValue estimate={of(run)} format={format} /> },
    {
      title: "Change",
      right: true,
      minWidth: 110,
      cell: (run) => {
        const [before, after] = [of(baseline)?.value, of(run)?.value];
        if (run === baseline) return null;
        return before == null || after == null ? "–" : changeFormat(format)(after - before);
      },
    },
  ];
  return (
    <DataTable
      label="Runs"
      rows={runs}
      selected={({ id }) => id === selected}
      columns={[
        { title: "Run", minWidth: 220, cell: name },
        ...measure(
          glossary.title(utility),
          glossary.format(utility),
          (run) => run.utility[utility],
        ),
        ...measure(`${glossary.title(notion)} gap`, formatNumber, (run) => gaps[runs.indexOf(run)]),
        {
          title: "Verdict",
          cell: ({ notions: { [notion]: found } }) =>
            found && <LevelBadge level={found.verdict} explanation={found.explanation} />,
        },
      ]}
    />
  );
}
