import { Stack } from "@mantine/core";

import { useReport } from "@/api/reports";
import { LinkButton } from "@/components/LinkButton";
import { Sections } from "@/components/report/Blocks";
import { ExperimentSettings } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { Notices } from "@/components/training/Notices";
import { useCurrentExperiment } from "./api";
import { NoBaseline } from "./NoBaseline";
import { RunResult } from "./results/RunResult";

export default function BaselineTab() {
  const experiment = useCurrentExperiment();
  const { id, spec, plan, runs } = experiment;
  const [baseline] = runs;
  return (
    <Stack>
      {baseline && (
        <Section
          title="The model without mitigation"
          description="Judged on rows that it has never seen. Next, try methods that narrow its gaps, and see what each costs."
          actions={
            <>
              <LinkButton to={`/runs/${baseline.id}`} variant="default">
                Open this run
              </LinkButton>
              <LinkButton to={`/experiments/${id}/mitigate`} onward>
                Choose a mitigation
              </LinkButton>
            </>
          }
        >
          <Notices plan={plan} />
        </Section>
      )}
      {baseline && experiment.incumbent && <BesideExisting id={id} runs={runs.length} />}
      {baseline ? (
        <RunResult run={baseline} spec={spec} labels={plan.labels} />
      ) : (
        <NoBaseline experiment={experiment} />
      )}
      <Section title="Settings">
        <ExperimentSettings spec={spec} />
      </Section>
    </Stack>
  );
}

function BesideExisting({ id, runs }: { id: string; runs: number }) {
  return <Sections report={useReport(id, runs)} />;
}
