import { Button, Group } from "@mantine/core";

import { FormError } from "@/components/forms/FormError";
import { JobProgress } from "@/components/JobProgress";
import { Section } from "@/components/Section";

import { type Study, useLeaveOut, useResume } from "./api";
import { StepGraph } from "./StepGraph";

/** The graph, each failure, and every way to go on. */
export function Steps({ study }: { study: Study }) {
  const { id, job, steps } = study;
  const resume = useResume(id);
  const leaveOut = useLeaveOut(id);
  const cancelled = job.tasks.some(({ state }) => state === "cancelled");
  const failed = job.tasks.filter(({ state }) => state === "failed");
  const dispensable = steps.filter(({ can_leave_out }) => can_leave_out);
  const resumable = cancelled || failed.length > 1;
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
      {/* Cancelling stops dozens of tasks, and one button resumes them all. */}
      <JobProgress job={job.state === "cancelled" ? { ...job, tasks: failed } : job} />
      {(resumable || dispensable.length > 0) && (
        <Group gap="xs">
          {resumable && (
            <Button size="xs" loading={resume.isPending} onClick={() => resume.mutate()}>
              Run all stopped steps again
            </Button>
          )}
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
      <FormError error={resume.error ?? leaveOut.error} />
    </Section>
  );
}
