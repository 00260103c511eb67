import { Button, Group } from "@mantine/core";

import { FormError } from "@/components/forms/FormError";
import { JobProgress } from "@/components/JobProgress";
import { Section } from "@/components/Section";

import { type Study, useLeaveOut } from "./api";
import { StepGraph } from "./StepGraph";

/** The graph, each failure, and every way to go on. */
export function Steps({ study }: { study: Study }) {
  const { id, job, steps } = study;
  const leaveOut = useLeaveOut(id);
  const dispensable = steps.filter(({ can_leave_out }) => can_leave_out);
  return (
    <Section
      title="Steps"
      description={
        job.state === "cancelled"
          ? "The study was cancelled. What had finished is kept."
          : "Each square is one fold."
      }
    >
      <StepGraph study={study} />
      <JobProgress job={job} />
      {dispensable.length > 0 && (
        <Group gap="xs">
          {dispensable.map((step) => (
            <Button
              key={step.id}
              size="xs"
              variant="default"
              disabled={leaveOut.isPending}
              onClick={() => leaveOut.mutate(step.id)}
            >
              Go on without {step.title}
            </Button>
          ))}
        </Group>
      )}
      <FormError error={leaveOut.error} />
    </Section>
  );
}
