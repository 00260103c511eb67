import { Stack } from "@mantine/core";

import { useCurrentRun } from "@/api/runs";
import { AssessmentDetails } from "@/components/assessment/AssessmentDetails";
import { NextStep } from "@/components/NextStep";

export default function MetricsTab() {
  const { run, baseline } = useCurrentRun();
  return (
    <Stack>
      <AssessmentDetails assessment={run} before={baseline ?? undefined} />
      <NextStep to={`/runs/${run.id}/features`} action="See the features">
        Find out which columns these results rest on.
      </NextStep>
    </Stack>
  );
}
