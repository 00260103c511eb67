import { Box, Stack, Text } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { formatList } from "@/lib/format";
import { Section } from "../Section";
import { GroupRatesChart } from "./GroupRatesChart";
import { GroupRatesTable } from "./GroupRatesTable";
import { MetricsTable, PairNote } from "./MetricsTable";
import { NotionsTable } from "./NotionsTable";
import type { Assessment } from "./types";

/** All of an assessment, as sections; beside an earlier one if `before` is given. */
export function AssessmentDetails({
  assessment,
  before,
}: {
  assessment: Assessment;
  before?: Assessment;
}) {
  return (
    <Stack>
      <Section
        title="Groups"
        description={`How each group fares. Ranges are 95% intervals.${before ? " The table holds the rates after mitigation." : ""}`}
      >
        <GroupRatesChart assessment={assessment} before={before} />
        <GroupRatesTable assessment={assessment} />
      </Section>
      <Section
        title="Fairness notions"
        description="The gap is the largest difference between two groups. The score runs from 0 (not met) to 1 (met)."
      >
        <NotionsTable notions={assessment.notions} before={before?.notions} />
      </Section>
      <Section title="Fairness metrics" description={<PairNote pair={assessment.pair} />}>
        <MetricsTable
          label="Fairness metrics"
          metrics={assessment.metrics}
          before={before?.metrics}
          notes={assessment.notes}
        />
      </Section>
      <AbsentSection absent={assessment.absent} />
    </Stack>
  );
}

function AbsentSection({ absent }: Pick<Assessment, "absent">) {
  const glossary = useGlossary();
  const reasons = [...new Set(Object.values(absent))];
  if (!reasons.length) return null;
  const titles = (reason: string) =>
    Object.keys(absent)
      .filter((id) => absent[id] === reason)
      .map(glossary.title);
  return (
    <Section
      title="Not measured"
      description="These are unknown, which does not mean that they are met."
    >
      {reasons.map((reason) => (
        <Box key={reason}>
          <Text size="sm" fw={500}>
            {reason}
          </Text>
          <Text size="sm" c="dimmed">
            {formatList(titles(reason))}
          </Text>
        </Box>
      ))}
    </Section>
  );
}
