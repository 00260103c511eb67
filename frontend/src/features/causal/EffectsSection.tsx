import { SimpleGrid, Stack, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";

import { EstimateValue } from "@/components/EstimateValue";
import { FormError } from "@/components/forms/FormError";
import { NameSelect } from "@/components/forms/NameSelect";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { TermLabel } from "@/components/TermLabel";
import {
  type Format,
  formatCount,
  formatNumber,
  formatPercent,
  formatShort,
  formatSigned,
  quoted,
} from "@/lib/format";
import { type Analysis, type Subject, useSaveSpec } from "./useCausal";
import { Waterfall } from "./Waterfall";
import { effectFormat } from "./wording";

export function EffectsSection({ subject, analysis }: { subject: Subject; analysis: Analysis }) {
  const save = useSaveSpec(subject);
  const { pair, effort, binary, adjustment } = analysis;
  const row = (id: string, format: Format, note: ReactNode, control?: ReactNode) => (
    <Table.Tr>
      <Table.Td>
        <TermLabel id={id} />
        <Text size="xs" c="dimmed">
          {analysis.metrics[id]?.reason ?? note}
        </Text>
        {control}
      </Table.Td>
      <Table.Td ta="right" style={{ whiteSpace: "nowrap" }}>
        <EstimateValue estimate={analysis.metrics[id]} format={format} />
      </Table.Td>
    </Table.Tr>
  );
  const effect = effectFormat(analysis);
  const flips = subject.runId
    ? "The share of people who would get the other decision in the other group."
    : "The least share of people whose outcome would differ in the other group.";
  const needs = [effort.unprivileged_needs, effort.privileged_needs].map((level) =>
    formatShort(level ?? 0),
  );
  return (
    <Section
      title="How much goes through each path"
      description={`${quoted(pair.unprivileged)} minus ${quoted(pair.privileged)}, on ${formatCount(analysis.rows)} ${subject.runId ? "test rows" : "rows"}. The effects are estimated from the rows, so an edge too weak to be drawn still counts. ${analysis.effects_sampling ?? ""}`}
    >
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
        {analysis.waterfall.length > 0 && (
          <Stack gap="xs">
            <Waterfall analysis={analysis} />
            {!analysis.revealing && adjustment.stages.some((stage) => stage.length > 1) && (
              <Text size="xs" c="dimmed">
                Mediators whose order is unknown are taken together. Give every one a tier below to
                split their part.
              </Text>
            )}
          </Stack>
        )}
        <ScrollTable label="Causal metrics">
          <Table.Tbody>
            {row(
              "total_effect",
              effect,
              "If everyone were in the one group rather than the other.",
            )}
            {row(
              "effect_on_treated",
              effect,
              `The same, for the people who are ${quoted(pair.unprivileged)}.`,
            )}
            {row(
              "path_specific_effect",
              effect,
              "Along the paths that pass through no resolving column.",
            )}
            {row(
              "counterfactual_fairness",
              binary ? formatPercent : formatNumber,
              binary
                ? flips
                : "How far a person's value would move in the other group, on average.",
            )}
            {row(
              "equality_of_effort",
              formatSigned,
              `To reach the average outcome, ${quoted(pair.unprivileged)} needs ${needs[0]} and ${quoted(pair.privileged)} ${needs[1]} of ${effort.column}.`,
              effort.column && (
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
              ),
            )}
          </Table.Tbody>
        </ScrollTable>
      </SimpleGrid>
      <FormError error={save.error} />
    </Section>
  );
}
