import { Alert, Box, Button, Group, Paper, Progress, Stack, Text } from "@mantine/core";
import { type QueryKey, useQueryClient } from "@tanstack/react-query";
import { CircleAlert, CircleSlash, Hourglass } from "lucide-react";

import { useServerLost } from "@/api/connection";
import { isUnfinished, type Job, useCancelJob, useJob, useResume } from "@/api/jobs";
import { formatList, plural } from "@/lib/format";
import { FormError } from "./forms/FormError";

const MOST_NAMED = 4;

/** A job's progress with a cancel button, and what it left undone. Nothing once done. */
export function JobProgress({ job }: { job: Job | undefined }) {
  if (!job || job.state === "done") return null;
  return (
    <Stack gap="xs">
      {isUnfinished(job) && <JobBar job={job} />}
      <MissingWork analysisId={job.analysis_id} tasks={job.missing} />
    </Stack>
  );
}

export function JobBar({ job }: { job: Job }) {
  const cancel = useCancelJob();
  if (useServerLost()) {
    return (
      <Text size="sm" c="dimmed">
        <b>{job.title}</b> had not finished when the server was last reached.
      </Text>
    );
  }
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
      {job.held_up && (
        <Alert color="yellow" icon={<Hourglass size={18} />} py="xs">
          {job.held_up}
        </Alert>
      )}
      <FormError error={cancel.error} />
    </Stack>
  );
}

function subjectOf(tasks: Job["tasks"]): string {
  const labels = tasks.map(({ label }) => label);
  if (labels.length <= MOST_NAMED) return formatList(labels);
  const rest = plural(labels.length - MOST_NAMED + 1, "more step");
  return formatList([...labels.slice(0, MOST_NAMED - 1), rest]);
}

/** All that an analysis lacks, with the one action that makes up for it. */
function MissingWork({ analysisId, tasks }: { analysisId: string; tasks: Job["tasks"] }) {
  const resume = useResume();
  if (!tasks.length) return null;
  const reasons = [...new Set(tasks.map(({ failure }) => failure?.message))];
  const failed = reasons.some(Boolean);
  return (
    <Alert
      color={failed ? "red" : "gray"}
      icon={failed ? <CircleAlert size={18} /> : <CircleSlash size={18} />}
      py="xs"
    >
      <Group justify="space-between" wrap="nowrap">
        <Box miw={0}>
          {reasons.map((reason) => {
            const alike = tasks.filter(({ failure }) => failure?.message === reason);
            const cancelled = `${alike.length > 1 ? "were" : "was"} cancelled.`;
            return (
              <Text key={reason ?? ""} size="sm">
                <b>{subjectOf(alike)}</b> {reason ? `failed. ${reason}` : cancelled}
              </Text>
            );
          })}
        </Box>
        <Button
          size="compact-sm"
          variant="default"
          flex="none"
          loading={resume.isPending}
          onClick={() => resume.mutate(analysisId)}
        >
          {tasks.length > 1 ? `Run all ${tasks.length} again` : "Run again"}
        </Button>
      </Group>
      <FormError error={resume.error} />
    </Alert>
  );
}

/** One analysis's jobs. `refreshes`, which holds them, is fetched again whenever a task ends. */
export function FollowedJobs({ jobs, refreshes }: { jobs: Job[]; refreshes: QueryKey }) {
  const [first] = jobs;
  const [running, missing] = [jobs.filter(isUnfinished), jobs.flatMap((job) => job.missing)];
  if (!first || running.length + missing.length === 0) return null;
  return (
    <Stack gap="xs" mb="md">
      {running.map((job) => (
        <FollowedJob key={job.id} stored={job} refreshes={refreshes} />
      ))}
      <MissingWork analysisId={first.analysis_id} tasks={missing} />
    </Stack>
  );
}

function FollowedJob({ stored, refreshes }: { stored: Job; refreshes: QueryKey }) {
  const client = useQueryClient();
  const refresh = () => void client.invalidateQueries({ queryKey: refreshes });
  const job = useJob(stored.id, refresh).data ?? stored;
  return (
    <Paper withBorder p="md">
      <JobBar job={job} />
    </Paper>
  );
}
