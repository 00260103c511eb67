import { Paper, SimpleGrid, Stack } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { GroupRatesChart } from "@/components/assessment/GroupRatesChart";
import { MetricsTable } from "@/components/assessment/MetricsTable";
import { NotionsTable } from "@/components/assessment/NotionsTable";
import { EstimateValue } from "@/components/EstimateValue";
import {
  type ExperimentSpec,
  goalNotions,
  leadingUtility,
  pick,
  type Run,
} from "@/components/runs/runs";
import { Section } from "@/components/Section";
import { Stat, StatGrid } from "@/components/Stat";
import { TermLabel } from "@/components/TermLabel";
import { VerdictBadge } from "@/components/VerdictBadge";
import { formatNumber, plural } from "@/lib/format";
import { ConfusionMatrix } from "./ConfusionMatrix";
import { FlagAlerts } from "./FlagAlerts";
import { NotionScores, sideBySide } from "./NotionScores";
import { ResidualPlots } from "./ResidualPlots";

interface Props {
  run: Run;
  spec: ExperimentSpec;
  labels?: Schemas["OutcomeLabels"] | null;
}

/** How well a run does on the test rows, and for whom. */
export function BaselineResult({ run, spec: { goals, roles }, labels }: Props) {
  const weighted = Boolean(roles.weight);
  const glossary = useGlossary();
  const notions = goalNotions(run, goals, glossary);
  const shown = pick(run.notions, notions);
  const utilities = [leadingUtility(run.utility), run.confusion ? "balanced_accuracy" : "mae"];
  const disparities = Object.values(shown).filter(({ verdict }) => verdict === "disparity").length;
  const inconclusive = Object.values(shown).filter(
    ({ verdict }) => verdict === "inconclusive",
  ).length;
  const [leading] = Object.entries(shown);
  return (
    <Stack>
      <FlagAlerts run={run} />
      <StatGrid>
        {utilities.map((id) => (
          <Stat key={id} label={<TermLabel id={id} />}>
            <EstimateValue large estimate={run.utility[id]} format={glossary.format(id)} />
          </Stat>
        ))}
        {leading && (
          <Stat
            label={<TermLabel id={leading[0]} suffix=" gap" />}
            note={<VerdictBadge {...leading[1]} />}
          >
            <EstimateValue large estimate={leading[1].gap} />
          </Stat>
        )}
        <Stat
          label="Notions with a disparity"
          note={`${notions.length < Object.keys(run.notions).length ? "Among those of your goals. " : ""}Inconclusive: ${inconclusive}.`}
        >
          {disparities} of {notions.length}
        </Stat>
      </StatGrid>
      <SimpleGrid cols={{ base: 1, md: sideBySide(run, notions) ? 2 : 1 }}>
        <Paper withBorder p="lg" miw={0}>
          {run.confusion ? (
            <ConfusionMatrix
              title="Confusion matrix"
              confusion={run.confusion}
              weighted={weighted}
              labels={labels}
            />
          ) : (
            <GroupRatesChart assessment={run} />
          )}
        </Paper>
        <Paper withBorder p="lg" miw={0}>
          <NotionScores notions={notions} run={run} />
        </Paper>
      </SimpleGrid>
      <Paper withBorder p="lg">
        {run.confusion ? <GroupRatesChart assessment={run} /> : <ResidualPlots run={run} />}
      </Paper>
      <Section
        title="Fairness notions"
        description="The gap is the largest difference between two groups. Ranges are 95% intervals."
      >
        <NotionsTable notions={shown} />
      </Section>
      <Section
        title="Utility"
        description={`On ${plural(run.test_rows, "test row")}.${run.cutoff === null ? "" : ` A score of ${formatNumber(run.cutoff)} or more gets the favorable decision.`}`}
      >
        <MetricsTable label="Utility" metrics={run.utility} />
      </Section>
    </Stack>
  );
}
