import { Badge, Stack, Table, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { Breakable } from "@/components/Breakable";
import { IntervalChart } from "@/components/charts/IntervalChart";
import { EstimateValue } from "@/components/EstimateValue";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { formatCount, formatNumber, formatPercent, humanize, plural } from "@/lib/format";
import type { ViewProps } from "./api";

const MOST_DRAWN_COLUMNS = 30;

export function SubgroupsView({ audit: { scan, proxies, absent, groups } }: ViewProps) {
  return (
    <Stack>
      <Section
        title="Subgroups that stand out"
        description={
          scan
            ? `Combinations of up to three conditions, searched on ${plural(scan.searched_rows, "row")} and confirmed on ${formatCount(scan.confirming_rows)} others, which all these numbers come from. A difference may have a legitimate cause.`
            : absent.scan
        }
      >
        {scan && <Subgroups subgroups={scan.subgroups} />}
      </Section>
      <Section
        title="Proxies"
        description={
          absent.proxies ??
          "A model that reads a column which reveals the group can treat groups differently without ever seeing them."
        }
      >
        {proxies && <Proxies proxies={proxies} namesGroup={groups.length > 2} />}
      </Section>
    </Stack>
  );
}

function Subgroups({ subgroups }: Pick<Schemas["Scan"], "subgroups">) {
  if (!subgroups.length) {
    return (
      <Text size="sm">
        None was confirmed. A small subgroup or a slight difference can escape the scan.
      </Text>
    );
  }
  return (
    <ScrollTable label="Subgroups">
      <Table.Thead>
        <Table.Tr>
          <Table.Th miw={220}>Subgroup</Table.Th>
          <Table.Th>Measure</Table.Th>
          <Table.Th ta="right">Rows</Table.Th>
          <Table.Th ta="right">In the subgroup</Table.Th>
          <Table.Th ta="right">Everyone else</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {subgroups.map((subgroup, index) => (
          <Table.Tr key={index}>
            <Table.Th scope="row">
              <Breakable text={subgroup.description} />{" "}
              {subgroup.names_sensitive && <Badge color="orange">Sensitive column</Badge>}
            </Table.Th>
            <Table.Td>{humanize(`${subgroup.worse} ${subgroup.measure_title}`)}</Table.Td>
            <Table.Td ta="right">{formatCount(subgroup.n)}</Table.Td>
            {[subgroup.value, subgroup.others].map((estimate, side) => (
              <Table.Td key={side} ta="right">
                <EstimateValue
                  estimate={estimate}
                  format={subgroup.is_rate ? formatPercent : formatNumber}
                />
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}

function Proxies({ proxies, namesGroup }: { proxies: Schemas["Proxies"]; namesGroup: boolean }) {
  const { together, columns, held_out_rows } = proxies;
  const rows = [{ ...together, column: "All together" }, ...columns.slice(0, MOST_DRAWN_COLUMNS)];
  const notes = [
    `An AUC of 0.5 is a coin toss, and 1 is certainty. Measured on ${plural(held_out_rows, "row")} that were not learned from.`,
    namesGroup && "In brackets is the group that a column reveals best.",
    columns.length > MOST_DRAWN_COLUMNS && "The export has the columns that reveal less.",
  ];
  return (
    <IntervalChart
      title="How well each column reveals the group"
      description={notes.filter(Boolean).join(" ")}
      names={rows.map(({ column, group }) => (namesGroup ? `${column} (${group})` : column))}
      namesLabel="Column"
      series={[{ name: "AUC", estimates: rows.map(({ auc }) => auc) }]}
      axisLabel="AUC"
      reference={{ value: 0.5, label: "Coin toss" }}
    />
  );
}
