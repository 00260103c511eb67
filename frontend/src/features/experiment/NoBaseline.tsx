import { Paper } from "@mantine/core";
import { CircleSlash } from "lucide-react";

import { isUnfinished } from "@/api/jobs";
import { EmptyState, WorkingState } from "@/components/states";

import type { Experiment } from "./api";

export function NoBaseline({ experiment }: { experiment: Experiment }) {
  const stopped = !experiment.jobs.some(isUnfinished);
  return (
    <Paper withBorder>
      {stopped ? (
        <EmptyState
          icon={CircleSlash}
          title="The baseline was not trained"
          description="Choose Run again above, or start a new experiment with other settings."
        />
      ) : (
        <WorkingState
          title="Training the baseline"
          description="Its results appear here. You can look at the methods meanwhile, or leave and find it in History."
        />
      )}
    </Paper>
  );
}
