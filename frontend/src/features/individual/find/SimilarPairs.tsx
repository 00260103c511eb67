import { Group, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { Breakable } from "@/components/Breakable";
import { DataTable } from "@/components/DataTable";
import { Section } from "@/components/Section";
import { formatNumber, plural } from "@/lib/format";
import { ResultLine, RowLink, spelled } from "../results";

const one = ({ row, result }: Schemas["Person"]) => (
  <>
    <RowLink row={row} />
    <ResultLine result={result} wraps />
  </>
);

const differences = ({ higher, lower, differing }: Schemas["SimilarPairs"]["pairs"][number]) => (
  <Group gap="4px 20px">
    {differing.map((name) => (
      <div key={name}>
        <Text size="xs" c="dimmed">
          <Breakable text={name} />
        </Text>
        {spelled(higher.cells[name])} / {spelled(lower.cells[name])}
      </div>
    ))}
    {!differing.length && "In nothing that the model reads"}
  </Group>
);

export function SimilarPairs({ similar }: { similar: Schemas["SimilarPairs"] }) {
  const { pairs, least_difference: least, sampled } = similar;
  const unlike =
    least === null
      ? "who got different decisions"
      : `whose predictions differ by over ${formatNumber(least)}`;
  const sample = sampled ? ` Partners were sought for a sample of ${plural(sampled, "row")}.` : "";
  return (
    <Section
      title="Alike, but treated differently"
      description={`The most similar test rows ${unlike}. Distance runs from 0 (equal) to 1 and leaves the sensitive columns aside.${sample}`}
    >
      {pairs.length ? (
        <DataTable
          label="Similar pairs"
          maxHeight={440}
          rows={pairs}
          columns={[
            { title: least === null ? "Favored" : "Higher", cell: ({ higher }) => one(higher) },
            { title: least === null ? "Not favored" : "Lower", cell: ({ lower }) => one(lower) },
            { title: "Distance", cell: ({ distance }) => formatNumber(distance) },
            { title: "Where they differ", minWidth: 260, cell: differences },
          ]}
        />
      ) : (
        <Text size="sm">There is no such pair: every test row got the same result.</Text>
      )}
    </Section>
  );
}
