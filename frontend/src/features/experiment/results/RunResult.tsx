import { Paper, SimpleGrid, Stack } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { useRunReport } from "@/api/reports";
import { GroupRatesChart } from "@/components/charts/GroupRatesChart";
import { Blocks, Sections } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { type ExperimentSpec, leading, type Run } from "@/components/runs/runs";
import { StatGrid } from "@/components/Stat";
import { ConfusionMatrix } from "./ConfusionMatrix";
import { NotionScores, sideBySide } from "./NotionScores";
import { ResidualPlots } from "./ResidualPlots";

interface Props {
  run: Run;
  /** For a mitigated run. */
  baseline?: Run;
  spec: ExperimentSpec;
  labels?: Schemas["OutcomeLabels"] | null;
  /** Whether to state the assumptions, which no other part of the screen does. */
  assumptions?: boolean;
}

/** How well a run does on rows that it has not seen, and for whom; what it gained, and what it cost. */
export function RunResult({ run, baseline, spec, labels, assumptions }: Props) {
  const report = useRunReport(run.id);
  const notions = report.tables.shown_notions?.about_rows.map(({ term }) => term) ?? [];
  const findings = report.findings.filter(({ topic }) => assumptions || topic !== "assumptions");
  const [after, before] = [
    leading(run),
    run.across_folds && baseline ? leading(baseline) : baseline,
  ];
  const matrix = (of: Run | undefined, when: string) =>
    of?.confusion && (
      <ConfusionMatrix
        title={`Confusion matrix${when}`}
        confusion={of.confusion}
        weighted={Boolean(spec.roles.weight)}
        labels={labels}
      />
    );
  return (
    <Stack>
      {findings.length > 0 && (
        <Paper withBorder p="md">
          <Findings findings={findings} />
        </Paper>
      )}
      <StatGrid>
        <Blocks blocks={report.lead} />
      </StatGrid>
      <SimpleGrid cols={{ base: 1, md: sideBySide(run, notions) ? 2 : 1 }}>
        <Paper withBorder p="lg" miw={0}>
          <NotionScores notions={notions} run={after} before={before} />
        </Paper>
        <Paper withBorder p="lg" miw={0}>
          <GroupRatesChart assessment={after} before={before} />
        </Paper>
      </SimpleGrid>
      <Sections report={report} />
      <Paper withBorder p="lg">
        {run.confusion ? (
          <SimpleGrid cols={{ base: 1, md: baseline ? 2 : 1 }} spacing="xl">
            {matrix(baseline, " before")}
            {matrix(run, baseline ? " after" : "")}
          </SimpleGrid>
        ) : (
          <ResidualPlots run={run} />
        )}
      </Paper>
    </Stack>
  );
}
