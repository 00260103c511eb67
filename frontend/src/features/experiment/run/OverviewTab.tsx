import { Stack } from "@mantine/core";

import { useCurrentRun } from "@/api/runs";
import { Assumptions } from "@/components/Assumptions";
import { Facts } from "@/components/Facts";
import { NextStep } from "@/components/NextStep";
import { ExperimentSettings, useStepFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { BaselineResult } from "../results/BaselineResult";
import { BeforeAfter } from "../results/BeforeAfter";
import { Deployment } from "./Deployment";

export default function OverviewTab() {
  const { run, baseline, spec, labels, rows, notices } = useCurrentRun();
  const stepFacts = useStepFacts();
  return (
    <Stack>
      <Deployment run={run} />
      <Assumptions rows={rows} notices={notices} />
      {baseline ? (
        <BeforeAfter run={run} baseline={baseline} spec={spec.experiment} labels={labels} />
      ) : (
        <BaselineResult run={run} spec={spec.experiment} labels={labels} />
      )}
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
