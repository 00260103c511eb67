import { Badge, Group, Radio, Switch, Text } from "@mantine/core";
import { useState } from "react";

import { useGlossary } from "@/api/glossary";
import { DataTable } from "@/components/DataTable";
import { Section } from "@/components/Section";
import { valueText } from "@/lib/estimate";
import { formatNumber, formatPercent, formatShort } from "@/lib/format";
import { type CandidatesProps, numberedTitle, qualityOf, StandingBadge } from "./standing";

const USUAL_CONFIDENCE = 0.9;

export function CandidatesTable({ search, selected, onSelect }: CandidatesProps) {
  const glossary = useGlossary();
  const [onlyFrontier, setOnlyFrontier] = useState(false);
  const { frontier, plan } = search;
  const quality = qualityOf(search);
  const columns = (
    [
      [glossary.title(quality), "quality", glossary.format(quality), true],
      ["Gap", "gap", formatNumber, true],
      [
        `${formatShort((plan.spec.confidence ?? USUAL_CONFIDENCE) * 100)}% bound`,
        "gap_bound",
        formatNumber,
        true,
      ],
      ["Approved", "approval_rate", formatPercent, quality === "accuracy"],
    ] as const
  ).filter(([, , , wanted]) => wanted);
  const shown = search.candidates
    .filter(({ number }) => !onlyFrontier || frontier.includes(number))
    .toSorted(
      (a, b) =>
        Number(b.standing === "meets_limit") - Number(a.standing === "meets_limit") ||
        Number(a.quality === null) - Number(b.quality === null) ||
        (b.quality ?? 0) - (a.quality ?? 0),
    );
  return (
    <Section
      title="Every candidate"
      description="On validation rows. Those that meet the limit come first, the most accurate on top. The bound is what the gap is likely to stay under on new rows."
      actions={
        <Switch
          label="Only the frontier"
          checked={onlyFrontier}
          onChange={(event) => setOnlyFrontier(event.currentTarget.checked)}
        />
      }
    >
      <DataTable
        label="Candidates"
        rows={shown}
        selected={(one) => one === selected}
        columns={[
          {
            cell: (one) => (
              <Radio
                name="candidate"
                aria-label={`Select ${numberedTitle(one)}`}
                checked={one === selected}
                onChange={() => onSelect(one.number)}
              />
            ),
          },
          {
            title: "Candidate",
            minWidth: 260,
            cell: (one) => (
              <>
                {numberedTitle(one)}
                <Text size="xs" c="dimmed">
                  {one.settings}
                </Text>
              </>
            ),
          },
          ...columns.map(([title, field, format]) => ({
            title,
            right: true,
            cell: (one: typeof selected) => (one.failure ? "–" : valueText(one[field], format)),
          })),
          {
            title: "Standing",
            cell: (one) => (
              <Group gap={4}>
                <StandingBadge search={search} candidate={one} />
                {frontier.includes(one.number) && <Badge color="teal">Frontier</Badge>}
                {one.number in search.runs && <Badge color="gray">Stored</Badge>}
              </Group>
            ),
          },
        ]}
      />
    </Section>
  );
}
