import { Badge, Radio, Text } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { type DataColumn, DataTable } from "@/components/DataTable";
import { EstimateValue } from "@/components/EstimateValue";
import { LevelBadge } from "@/components/LevelBadge";
import { RunBadges } from "@/components/runs/RunBadges";
import { leading, leadingUtility, type Run } from "@/components/runs/runs";
import type { Estimate } from "@/lib/estimate";
import { changeFormat, type Format, formatList, formatNumber } from "@/lib/format";

export interface RunsProps {
  /** The baseline first. */
  runs: Run[];
  names: string[];
  notion: string;
  /** Of the notion, one for each run. */
  gaps: Estimate[];
  recommended: string | null;
  selected: string;
  onSelect: (runId: string) => void;
}

export function RunsTable(props: RunsProps) {
  const { runs, names, notion, gaps, recommended, selected, onSelect } = props;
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
        {baseline.across_folds && !run.across_folds && (
          <Text size="xs" c="dimmed">
            On the test rows alone
          </Text>
        )}
        {run.id === recommended && (
          <Badge variant="filled" my={4}>
            Recommended
          </Badge>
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
        if (run === baseline || !run.across_folds !== !baseline.across_folds) return null;
        return before == null || after == null ? "–" : changeFormat(format)(after - before);
      },
    },
  ];
  const verdict = (run: Run) => {
    const found = leading(run).notions[notion];
    return found && <LevelBadge level={found.verdict} explanation={found.explanation} />;
  };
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
          (run) => leading(run).utility[utility],
        ),
        ...measure(`${glossary.title(notion)} gap`, formatNumber, (run) => gaps[runs.indexOf(run)]),
        // The gap of the individual or the causal goal has no tolerance to be judged by.
        ...(notion in baseline.notions ? [{ title: "Verdict", cell: verdict }] : []),
      ]}
    />
  );
}
