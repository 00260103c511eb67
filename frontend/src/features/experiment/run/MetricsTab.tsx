import { Stack } from "@mantine/core";

import { useRunReport } from "@/api/reports";
import { useCurrentRun } from "@/api/runs";
import { NextStep } from "@/components/NextStep";
import { AllMeasures } from "@/components/report/AllMeasures";

export default function MetricsTab() {
  const { run, baseline } = useCurrentRun();
  return (
    <Stack>
      <AllMeasures report={useRunReport(run.id)} assessment={run} before={baseline ?? undefined} />
      <NextStep to={`/runs/${run.id}/features`} action="See the features">
        Find out which columns these results rest on.
      </NextStep>
    </Stack>
  );
}
