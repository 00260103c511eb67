import { Button, Group, Table, Text } from "@mantine/core";
import { ArrowRight, Save } from "lucide-react";
import { Link } from "react-router";

import { useGlossary } from "@/api/glossary";
import { isUnfinished } from "@/api/jobs";
import { FormError } from "@/components/forms/FormError";
import { RunBadges } from "@/components/runs/RunBadges";
import { Section } from "@/components/Section";
import { valueText } from "@/lib/estimate";
import { formatNumber } from "@/lib/format";

import { type Candidate, type Search, useKeepCandidate } from "./api";
import { numberedTitle, qualityOf, StandingBadge } from "./standing";

/** The selected candidate, and the way from it to a stored run. */
export function CandidatePanel({ search, candidate }: { search: Search; candidate: Candidate }) {
  const glossary = useGlossary();
  const keep = useKeepCandidate(search.id);
  const run = search.runs[candidate.number];
  const quality = qualityOf(search);
  const storing = search.jobs.some((job) => job.id === keep.data?.id && isUnfinished(job));
  const rows = [
    [glossary.title(quality), glossary.format(quality), candidate.quality, run?.utility[quality]],
    ["Gap", formatNumber, candidate.gap, run?.notions[search.plan.spec.notion]?.gap],
  ] as const;
  return (
    <Section title={numberedTitle(candidate)} description={candidate.settings}>
      <Group gap={4} align="flex-end">
        <StandingBadge search={search} candidate={candidate} />
        <RunBadges of={run ?? candidate} />
      </Group>
      {candidate.failure ? (
        <Text size="sm">{candidate.failure}</Text>
      ) : (
        <Table aria-label="The selected candidate's figures">
          <Table.Thead>
            <Table.Tr>
              <Table.Td />
              <Table.Th ta="right">Validation</Table.Th>
              <Table.Th ta="right">Test</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map(([label, format, validated, tested]) => (
              <Table.Tr key={label}>
                <Table.Th scope="row">{label}</Table.Th>
                <Table.Td ta="right">{valueText(validated, format)}</Table.Td>
                <Table.Td ta="right">{run ? valueText(tested?.value, format) : "–"}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      )}
      {run ? (
        <Button
          component={Link}
          to={`/runs/${run.id}`}
          variant="default"
          rightSection={<ArrowRight size={16} />}
        >
          Open this run
        </Button>
      ) : (
        !candidate.failure && (
          <>
            <Button
              leftSection={<Save size={16} />}
              disabled={!search.baseline}
              loading={keep.isPending || storing}
              onClick={() => keep.mutate(candidate.number)}
            >
              Store as a run
            </Button>
            <Text size="xs" c="dimmed">
              {search.baseline
                ? "It is fitted on all training rows and judged on the test rows. Choose by the validation figures: the best of many test results looks better than it is."
                : "Possible once the search has finished."}
            </Text>
          </>
        )
      )}
      <FormError error={keep.error} />
    </Section>
  );
}
