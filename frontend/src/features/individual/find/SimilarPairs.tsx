import { Group, Table, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { Breakable } from "@/components/Breakable";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { formatNumber, plural } from "@/lib/format";
import { ResultLine, RowLink, spelled } from "../results";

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
        <ScrollTable label="Similar pairs" maxHeight={440}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>{least === null ? "Favored" : "Higher"}</Table.Th>
              <Table.Th>{least === null ? "Not favored" : "Lower"}</Table.Th>
              <Table.Th>Distance</Table.Th>
              <Table.Th miw={260}>Where they differ</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {pairs.map(({ higher, lower, distance, differing }) => (
              <Table.Tr key={higher.row}>
                {[higher, lower].map(({ row, result }) => (
                  <Table.Td key={row}>
                    <RowLink row={row} />
                    <ResultLine result={result} wraps />
                  </Table.Td>
                ))}
                <Table.Td>{formatNumber(distance)}</Table.Td>
                <Table.Td>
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
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </ScrollTable>
      ) : (
        <Text size="sm">There is no such pair: every test row got the same result.</Text>
      )}
    </Section>
  );
}
