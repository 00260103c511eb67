import { SimpleGrid, Text } from "@mantine/core";

import { DataTable } from "@/components/DataTable";
import { EstimateValue } from "@/components/EstimateValue";
import { FormError } from "@/components/forms/FormError";
import { NameSelect } from "@/components/forms/NameSelect";
import { Blocks } from "@/components/report/Blocks";
import { Section } from "@/components/Section";
import { TermLabel } from "@/components/TermLabel";
import { formatCount, FORMATS, quoted } from "@/lib/format";
import { type Analysis, type Subject, useSaveSpec, type View } from "./api";

interface Props {
  subject: Subject;
  analysis: Analysis;
  view: View;
}

export function EffectsSection({ subject, analysis, view: { figures, waterfall } }: Props) {
  const save = useSaveSpec(subject);
  const { pair, effort, metrics } = analysis;
  const effortChoice = effort.column && (
    <NameSelect
      aria-label="Column that measures effort"
      size="xs"
      mt={6}
      maw={380}
      allowDeselect={false}
      data={effort.candidates}
      value={effort.column}
      onChange={(column) => save.mutate({ effort: column })}
    />
  );
  return (
    <Section
      title="How much goes through each path"
      description={`${quoted(pair.unprivileged)} minus ${quoted(pair.privileged)}, on ${formatCount(analysis.rows)} ${subject.runId ? "test rows" : "rows"}. The effects are estimated from the rows, so an edge too weak to be drawn still counts.`}
    >
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
        {waterfall && <Blocks blocks={[waterfall]} />}
        <DataTable
          label="Causal metrics"
          rows={Object.entries(figures).filter(([id]) => id in metrics)}
          columns={[
            {
              title: "Metric",
              cell: ([id, { estimate, caption }]) => (
                <>
                  <TermLabel id={id} />
                  <Text size="xs" c="dimmed">
                    {estimate.reason ?? caption}
                  </Text>
                  {id === "equality_of_effort" && effortChoice}
                </>
              ),
            },
            {
              title: "Value",
              right: true,
              cell: ([, { estimate, unit }]) => (
                <EstimateValue estimate={estimate} format={FORMATS[unit]} />
              ),
            },
          ]}
        />
      </SimpleGrid>
      <FormError error={save.error} />
    </Section>
  );
}
