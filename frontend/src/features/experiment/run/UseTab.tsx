import { Group, Stack } from "@mantine/core";

import { sectionOf, useRunReport } from "@/api/reports";
import { useCurrentRun } from "@/api/runs";
import { DownloadButton } from "@/components/DownloadButton";
import { Blocks } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { Section } from "@/components/Section";

import { Deployment } from "./Deployment";
import { ScoreFile } from "./ScoreFile";
import { TakeAway } from "./TakeAway";

export default function UseTab() {
  const { run, no_export, no_reasons } = useCurrentRun();
  const card = sectionOf(useRunReport(run.id), "model_card");
  const report = `/api/analyses/${run.id}/report`;
  return (
    <Stack>
      <Findings findings={run.findings} />
      <Deployment run={run} />
      <ScoreFile run={run} hasReasons={!no_reasons} />
      <TakeAway run={run} noExport={no_export} />
      <Section
        title="Model card"
        description="For those who approve this model or take it into use."
        actions={
          <Group gap="xs">
            <DownloadButton href={report}>As a page</DownloadButton>
            <DownloadButton href={`${report}.docx`}>As a Word file</DownloadButton>
          </Group>
        }
      >
        <Blocks blocks={card} />
      </Section>
    </Stack>
  );
}
