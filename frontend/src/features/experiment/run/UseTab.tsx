import { Code, Stack, Text } from "@mantine/core";

import { useCurrentRun } from "@/api/runs";
import { DownloadButton } from "@/components/DownloadButton";
import { Findings } from "@/components/report/Findings";
import { Section } from "@/components/Section";
import { formatList } from "@/lib/format";

import { Deployment } from "./Deployment";
import { ScoreFile } from "./ScoreFile";

export default function UseTab() {
  const { run } = useCurrentRun();
  const example = [
    "import pandas as pd",
    "",
    `pipeline = pd.read_pickle("run-${run.id}.pkl")`,
    'rows = pd.read_csv("new.csv", dtype=str, keep_default_na=False)  # as the file spells them',
    "decided = pipeline.predict(rows)",
  ];
  return (
    <Stack>
      <Findings findings={run.findings} />
      <Deployment run={run} />
      <ScoreFile run={run} />
      <Section
        title="Take it with you"
        description="The fitted pipeline holds the encoding, the mitigation and the model. It is a Python pickle that needs ForsetiML installed: load only one that you trust."
        actions={
          <DownloadButton href={`/api/runs/${run.id}/pipeline`}>
            Download the pipeline
          </DownloadButton>
        }
      >
        <Code block tabIndex={0}>
          {example.join("\n")}
        </Code>
        <Text size="xs" c="dimmed">
          Fitted with {formatList(Object.entries(run.versions).map((entry) => entry.join(" ")))}.
        </Text>
        <Text size="sm">Or from the command line, on the machine that stores this run:</Text>
        <Code
          block
          tabIndex={0}
        >{`forsetiml predict ${run.id} new.csv --output decisions.csv`}</Code>
      </Section>
    </Stack>
  );
}
