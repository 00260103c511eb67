import { Stack } from "@mantine/core";

import { useCurrentRun } from "@/api/runs";
import { Facts } from "@/components/Facts";
import { NextStep } from "@/components/NextStep";
import { ExperimentSettings, useStepFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { RunResult } from "../results/RunResult";
import { Deployment } from "./Deployment";

export default function OverviewTab() {
  const { run, baseline, spec, labels } = useCurrentRun();
  const stepFacts = useStepFacts();
  return (
    <Stack>
      <Deployment run={run} />
      <RunResult
        run={run}
        baseline={baseline ?? undefined}
        spec={spec.experiment}
        labels={labels}
        assumptions
      />
      {run.steps.map((step) => (
        <Section key={step.method} title={`Settings of ${step.title}`}>
          <Facts facts={stepFacts(step)} />
        </Section>
      ))}
      <Section title="Settings of the experiment">
        <ExperimentSettings spec={spec.experiment} />
      </Section>
      <NextStep to={`/runs/${run.id}/individuals`} action="Look at individuals">
        Averages hide single cases. See whom this model treats differently, and why.
      </NextStep>
    </Stack>
  );
}
