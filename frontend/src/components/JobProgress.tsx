import { Alert, Box, Button, Group, Paper, Progress, Stack, Text } from "@mantine/core";
import { type QueryKey, useQueryClient } from "@tanstack/react-query";
import { CircleAlert, CircleSlash, Hourglass } from "lucide-react";

import { isUnfinished, type Job, useCancelJob, useJob, useRetryTask } from "@/api/jobs";
import { FormError } from "./forms/FormError";

/** A job's progress with a cancel button, and each task that did not finish. Nothing once done. */
export function JobProgress({ job }: { job: Job | undefined }) {
  if (!job || job.state === "done") return null;
  return (
    <Stack gap="xs">
      {isUnfinished(job) && <JobBar job={job} />}
      {job.held_up && (
        <Alert color="yellow" icon={<Hourglass size={18} />} py="xs">
          {job.held_up}
        </Alert>
      )}
      {job.tasks
        .filter(({ state }) => state === "failed" || state === "cancelled")
        .map((task) => (
          <StoppedTask key={task.id} task={task} />
        ))}
    </Stack>
  );
}

export function JobBar({ job }: { job: Job }) {
  const cancel = useCancelJob();
  const running = job.tasks.filter(({ state }) => state === "running");
  const ended = job.tasks.filter((task) => !isUnfinished(task)).length;
  const activity = running
    .map(({ label, step }) => (step ? `${label}: ${step}` : label))
    .join(" · ");
  return (
    <Stack gap="xs">
      <Group wrap="nowrap" align="flex-end">
        <Box flex={1} miw={0}>
          <Group justify="space-between" wrap="nowrap" mb={6}>
            <Text size="sm" truncate>
              {activity || "Waiting for a free worker"}
            </Text>
            <Text size="xs" c="dimmed" flex="none">
              {job.tasks.length > 1
                ? `${ended} of ${job.tasks.length}`
                : `${Math.floor(job.progress * 100)}%`}
            </Text>
          </Group>
          <Progress
            value={Math.max(3, job.progress * 100)}
            aria-label={`Progress of ${job.title}`}
          />
        </Box>
        <Button
          size="xs"
          variant="default"
          loading={cancel.isPending}
          onClick={() => cancel.mutate(job.id)}
        >
          Cancel
        </Button>
      </Group>
      <FormError error={cancel.error} />
    </Stack>
  );
}

function StoppedTask({ task }: { task: Job["tasks"][number] }) {
  const retry = useRetryTask();
  const failed = task.state === "failed";
  return (
    <Alert
      color={failed ? "red" : "gray"}
      icon={failed ? <CircleAlert size={18} /> : <CircleSlash size={18} />}
      py="xs"
    >
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" miw={0}>
          <b>{task.label}</b> {failed ? `failed. ${task.failure?.message ?? ""}` : "was cancelled."}
        </Text>
        <Button
          size="compact-sm"
          variant="default"
          flex="none"
          loading={retry.isPending}
          onClick={() => retry.mutate(task.id)}
        >
          Run again
        </Button>
      </Group>
      <FormError error={retry.error} />
    </Alert>
  );
}

/** The progress of the jobs that are not done. `refreshes` is fetched again whenever a task ends. */
export function FollowedJobs({ jobs, refreshes }: { jobs: Job[]; refreshes: QueryKey }) {
  return jobs
    .filter(({ state }) => state !== "done")
    .map((job) => <FollowedJob key={job.id} stored={job} refreshes={refreshes} />);
}

function FollowedJob({ stored, refreshes }: { stored: Job; refreshes: QueryKey }) {
  const client = useQueryClient();
  const refresh = () => void client.invalidateQueries({ queryKey: refreshes });
  const job = useJob(stored.id, refresh).data ?? stored;
  if (job.state === "done") return null;
  return (
    <Paper withBorder={isUnfinished(job)} p={isUnfinished(job) ? "md" : 0} mb="md">
      <JobProgress job={job} />
    </Paper>
  );
}
