import { Badge, Table, Text, Tooltip } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { formatCount, formatPercent, plural } from "@/lib/format";
import { EstimateValue } from "../EstimateValue";
import { ScrollTable } from "../ScrollTable";
import { TermLabel } from "../TermLabel";
import { rateIds } from "./GroupRatesChart";
import type { Assessment } from "./types";

/** The rows, and what they amount to where that is another number. */
function sizeText({ n, people, effective_n }: Assessment["groups"][number]): string {
  const effective = Math.round(effective_n ?? n);
  return [
    plural(n, "row"),
    ...(people != null && people !== n ? [plural(people, "person", "people")] : []),
    ...(effective !== n ? [`effective size ${formatCount(effective)}`] : []),
  ].join(", ");
}

/** Every rate of every group. */
export function GroupRatesTable({ assessment }: { assessment: Assessment }) {
  const glossary = useGlossary();
  const ids = rateIds(assessment);
  return (
    <ScrollTable label="Rates by group" highlightOnHover>
      {assessment.groups.some(({ effective_n }) => effective_n != null) && (
        <Table.Caption ta="left">
          The effective size is how many unrelated rows of equal weight would be as precise.
        </Table.Caption>
      )}
      <Table.Thead>
        <Table.Tr>
          <Table.Th miw={210}>Group</Table.Th>
          {["share", ...ids].map((id) => (
            <Table.Th key={id} ta="right" miw={110}>
              {id === "share" ? "Share of all" : <TermLabel id={id} />}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {assessment.groups.map((group) => (
          <Table.Tr key={group.name}>
            <Table.Th scope="row" pos="sticky" left={0} bg="var(--mantine-color-body)">
              <GroupName group={group} />
              <Text size="xs" c="dimmed">
                {sizeText(group)}
              </Text>
            </Table.Th>
            <Table.Td ta="right">
              <EstimateValue estimate={group.share} format={formatPercent} />
            </Table.Td>
            {ids.map((id) => (
              <Table.Td key={id} ta="right">
                <EstimateValue estimate={group.rates[id]} format={glossary.format(id)} />
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}

function GroupName({ group }: { group: { name: string; small: boolean } }) {
  return (
    <span style={{ overflowWrap: "anywhere" }}>
      {group.name}
      {group.small && (
        <Tooltip label="Under 30 rows, so its rates are uncertain.">
          <Badge component="span" color="gray" size="sm" ml={6} tabIndex={0}>
            Small
          </Badge>
        </Tooltip>
      )}
    </span>
  );
}
