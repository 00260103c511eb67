import { Group, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { ArrowRight } from "lucide-react";

import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { GroupRatesChart } from "@/components/assessment/GroupRatesChart";
import { changeText, MetricsTable } from "@/components/assessment/MetricsTable";
import { NotionsTable } from "@/components/assessment/NotionsTable";
import { type Fact, Facts } from "@/components/Facts";
import {
  aimedNotions,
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
import { type Estimate, valueText } from "@/lib/estimate";
import { formatNumber, formatPercent, formatSeconds, plural } from "@/lib/format";
import { ConfusionMatrix } from "./ConfusionMatrix";
import { FlagAlerts } from "./FlagAlerts";
import { GroupChanges } from "./GroupChanges";
import { NotionScores, sideBySide } from "./NotionScores";
import { ResidualPlots } from "./ResidualPlots";

interface Props {
  run: Run;
  baseline: Run;
  spec: ExperimentSpec;
  labels?: Schemas["OutcomeLabels"] | null;
}

/** A mitigated run beside its baseline: what it gained, and what it cost. */
export function BeforeAfter({ run, baseline, spec: { goals, roles }, labels }: Props) {
  const weighted = Boolean(roles.weight);
  const glossary = useGlossary();
  const notions = [...new Set([...aimedNotions(run), ...goalNotions(run, goals, glossary)])];
  const utilities = [leadingUtility(run.utility), run.confusion ? "balanced_accuracy" : "mae"];
  const [leading] = Object.entries(pick(run.notions, notions));
  return (
    <Stack>
      <FlagAlerts run={run} />
      <StatGrid>
        {leading && (
          <Stat
            label={<TermLabel id={leading[0]} suffix=" gap" />}
            note={<VerdictBadge {...leading[1]} />}
          >
            <Shift
              id={leading[0]}
              before={baseline.notions[leading[0]]?.gap}
              after={leading[1].gap}
            />
          </Stat>
        )}
        {utilities.map((id) => (
          <Stat
            key={id}
            label={<TermLabel id={id} />}
            note={changeText(glossary.format(id), baseline.utility[id], run.utility[id])}
          >
            <Shift id={id} before={baseline.utility[id]} after={run.utility[id]} />
          </Stat>
        ))}
        {run.cost && (
          <Stat
            label={run.confusion ? "Decisions changed" : "Predictions changed"}
            note={`Of ${plural(run.test_rows, "test row")}${weighted ? ", by their weights" : ""}.`}
          >
            {formatPercent(run.cost.decisions_changed)}
          </Stat>
        )}
      </StatGrid>
      <SimpleGrid cols={{ base: 1, md: sideBySide(run, notions) ? 2 : 1 }}>
        <Paper withBorder p="lg" miw={0}>
          <NotionScores notions={notions} run={run} before={baseline} />
        </Paper>
        <Paper withBorder p="lg" miw={0}>
          <GroupRatesChart assessment={run} before={baseline} />
        </Paper>
      </SimpleGrid>
      <GroupChanges run={run} />
      <Section
        title="Fairness notions"
        description="Closing one gap often widens another. Ranges are 95% intervals."
      >
        <NotionsTable notions={pick(run.notions, notions)} before={baseline.notions} />
      </Section>
      <Section title="What it cost">
        <Facts facts={costFacts(run)} />
        <MetricsTable
          label="Utility before and after"
          metrics={run.utility}
          before={baseline.utility}
        />
      </Section>
      <Paper withBorder p="lg">
        {run.confusion && baseline.confusion ? (
          <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
            <ConfusionMatrix
              title="Confusion matrix before"
              confusion={baseline.confusion}
              weighted={weighted}
              labels={labels}
            />
            <ConfusionMatrix
              title="Confusion matrix after"
              confusion={run.confusion}
              weighted={weighted}
              labels={labels}
            />
          </SimpleGrid>
        ) : (
          <ResidualPlots run={run} />
        )}
      </Paper>
    </Stack>
  );
}

function Shift({ id, before, after }: { id: string; before?: Estimate; after?: Estimate }) {
  const glossary = useGlossary();
  const text = (estimate?: Estimate) => valueText(estimate?.value, glossary.format(id));
  return (
    <Group gap={8} align="center">
      <Text span fz="lg" c="dimmed">
        {text(before)}
      </Text>
      <ArrowRight size={16} role="img" aria-label="became" />
      {text(after)}
    </Group>
  );
}

function costFacts({ cost, cutoff, steps, seconds }: Run): Fact[] {
  if (!cost) return [];
  const times = (ratio: number) =>
    `${ratio.toLocaleString("en-US", { maximumSignificantDigits: 2 })}× the baseline's`;
  const distorted = steps.some(({ stage }) => stage === "pre")
    ? "Training data changed"
    : "Test results changed";
  return [
    ...(cost.data_distortion === null
      ? []
      : [[distorted, formatPercent(cost.data_distortion)] as Fact]),
    ["Training time", `${formatSeconds(seconds)}, ${times(cost.training_time_ratio)}`],
    ["Model size", times(cost.model_size_ratio)],
    ...(cutoff === null ? [] : [["Lowest favorable score", formatNumber(cutoff)] as Fact]),
  ];
}
