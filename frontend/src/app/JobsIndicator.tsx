import { Anchor, Box, Button, Popover, Stack } from "@mantine/core";
import { Activity } from "lucide-react";
import { Link } from "react-router";

import { useServerLost } from "@/api/connection";
import { useUnfinishedJobs } from "@/api/jobs";
import { JobBar } from "@/components/JobProgress";
import { analysisPath } from "@/lib/analyses";
import { plural } from "@/lib/format";

export function JobsIndicator() {
  const jobs = useUnfinishedJobs().data;
  const lost = useServerLost();
  if (lost || !jobs?.length) return null;
  return (
    <Popover width={400} position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          size="compact-sm"
          radius="xl"
          leftSection={<Activity size={14} />}
          aria-label={`${plural(jobs.length, "job")} running`}
        >
          {plural(jobs.length, "job")}
        </Button>
      </Popover.Target>
      <Popover.Dropdown mah="70vh" style={{ overflowY: "auto" }}>
        <Stack>
          {jobs.map((job) => (
            <Box key={job.id}>
              <Anchor
                component={Link}
                to={analysisPath({ ...job, kind: job.analysis_kind, id: job.analysis_id })}
                size="sm"
                fw={600}
              >
                {job.title}
              </Anchor>
              <JobBar job={job} />
            </Box>
          ))}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
