import { Stack } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { AssessmentDetails } from "@/components/assessment/AssessmentDetails";
import { MetricsTable } from "@/components/assessment/MetricsTable";
import { Section } from "@/components/Section";
import type { ViewProps } from "./api";

export function MeasuresView({ audit }: ViewProps) {
  const glossary = useGlossary();
  // The other views give the reasons for their own absent parts.
  const absent = Object.fromEntries(
    Object.entries(audit.absent).filter(([id]) => glossary.term(id)),
  );
  return (
    <Stack>
      <AssessmentDetails assessment={{ ...audit, absent }} />
      <Section
        title="Quality of the decisions"
        description={audit.absent.utility ?? "For all groups together."}
      >
        {!audit.absent.utility && <MetricsTable label="Quality" metrics={audit.utility} />}
      </Section>
    </Stack>
  );
}
