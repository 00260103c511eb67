import { Alert, Group, Paper, Select, Stack, Title } from "@mantine/core";
import { CircleSlash, GitCompareArrows, Info } from "lucide-react";
import { Suspense, useDeferredValue, useState } from "react";
import { useLocation } from "react-router";

import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { isUnfinished } from "@/api/jobs";
import { useReport } from "@/api/reports";
import { LinkButton } from "@/components/LinkButton";
import { NextStep } from "@/components/NextStep";
import { Blocks, Sections } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { distinctNames, leading, type Run } from "@/components/runs/runs";
import { Section } from "@/components/Section";
import { EmptyState, LoadingState, WorkingState } from "@/components/states";
import { comparisonPath } from "@/lib/analyses";
import { plural } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import { type Experiment, useCurrentExperiment } from "./api";
import { NoBaseline } from "./NoBaseline";
import { RunResult } from "./results/RunResult";
import { RunsTable } from "./RunsTable";
import { TradeOffChart } from "./TradeOffChart";

export default function ResultsTab() {
  const experiment = useCurrentExperiment();
  const arrival = useLocation().state as { refused: Schemas["Refusal"][] } | null;
  const [refused] = useState(arrival?.refused ?? []);
  return (
    <Stack>
      {refused.map(({ title, reason }) => (
        <Alert key={title} color="yellow" icon={<CircleSlash size={18} />} py="xs">
          <b>{title}</b> was not started. {reason}
        </Alert>
      ))}
      <Results experiment={useDeferredValue(experiment)} />
    </Stack>
  );
}

function Results({ experiment }: { experiment: Experiment }) {
  const { id, runs, jobs } = experiment;
  const [params] = useUrlParams();
  const [baseline, ...mitigated] = runs;
  const run =
    mitigated.find((one) => one.id === params.get("run")) ??
    mitigated.findLast((one) => one.mitigation === params.get("method")) ??
    mitigated.find((one) => one.id === experiment.recommended) ??
    mitigated.at(-1);
  if (!baseline) return <NoBaseline experiment={experiment} />;
  if (!run) {
    return (
      <Paper withBorder>
        {jobs.some(isUnfinished) ? (
          <WorkingState
            title="Mitigating"
            description="Each result appears here as soon as it is ready."
          />
        ) : (
          <EmptyState
            icon={GitCompareArrows}
            title="Nothing to compare yet"
            description="Apply a method to see it beside the baseline."
          >
            <LinkButton to={`/experiments/${id}/mitigate`}>Choose a mitigation</LinkButton>
          </EmptyState>
        )}
      </Paper>
    );
  }
  return <Compared experiment={experiment} baseline={baseline} run={run} />;
}

function Compared({
  experiment,
  baseline,
  run,
}: {
  experiment: Experiment;
  baseline: Run;
  run: Run;
}) {
  const { id, runs, spec, plan, gaps, recommended } = experiment;
  const glossary = useGlossary();
  const [params, update] = useUrlParams();
  const report = useReport(id, runs.length);
  // What is about one run stands in its row, and above its own figures.
  const ownTexts = runs.flatMap(({ findings }) => findings.map(({ text }) => text));
  const overall = report.findings.filter(
    ({ code, text }) =>
      !["gap", "failed", "treats_by_group"].includes(code) && !ownTexts.includes(text),
  );
  const notions = Object.keys(gaps);
  const notion = notions.find((one) => one === params.get("notion")) ?? notions[0] ?? "";
  const names = distinctNames(runs.map(({ title }) => title));
  const folds = baseline.across_folds;
  const rows = folds
    ? `${plural(folds.rows, "row")} across folds`
    : plural(plan.test_rows, "test row");
  const shared = {
    runs,
    names,
    notion,
    gaps: gaps[notion] ?? [],
    recommended,
    selected: run.id,
    onSelect: (picked: string) => update({ run: picked }),
  };
  return (
    <>
      <Section title="Which run to use">
        <Blocks blocks={report.lead} />
      </Section>
      <Section
        title="Runs"
        description={`All on the same ${rows}, with 95% intervals. Select one to see it beside the baseline.`}
        actions={
          <Select
            aria-label="Notion to compare by"
            w={280}
            allowDeselect={false}
            data={notions.map((one) => ({ value: one, label: glossary.title(one) }))}
            value={notion}
            onChange={(picked) => update({ notion: picked })}
          />
        }
      >
        <RunsTable {...shared} />
        {runs.every((one) => leading(one).notions[notion]?.verdict === "inconclusive") && (
          <Alert role="note" color="gray" icon={<Info size={18} />} py="xs">
            These {rows} are too few for a verdict on any run. Train again with{" "}
            {!folds && "more test rows or with "}fewer groups, or bring more rows.
          </Alert>
        )}
        {runs.length > 2 && <TradeOffChart {...shared} />}
      </Section>
      {overall.length > 0 && (
        <Section title="Findings">
          <Findings findings={overall} />
        </Section>
      )}
      <Sections report={report} />
      <Group justify="space-between" mt="md">
        <Title order={2} fz="xl">
          Before and after: {names[runs.indexOf(run)]}
        </Title>
        <LinkButton to={`/runs/${run.id}`} onward>
          Open this run
        </LinkButton>
      </Group>
      <Suspense fallback={<LoadingState />}>
        <RunResult run={run} baseline={baseline} spec={spec} labels={plan.labels} />
      </Suspense>
      <NextStep to={comparisonPath(runs.map((one) => one.id))} action="Weigh the runs">
        Say how much fairness and utility each matter to you, and see which run comes first.
      </NextStep>
    </>
  );
}
