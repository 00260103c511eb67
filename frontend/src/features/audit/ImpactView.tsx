import { List, Stack, Table, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { EstimateValue } from "@/components/EstimateValue";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { formatCount, formatPercent, humanize, plural } from "@/lib/format";
import type { Audit, ViewProps } from "./api";
import { ImpactForm } from "./ImpactForm";

export function ImpactView(props: ViewProps) {
  const impact = props.audit.adverse_impact;
  return (
    <Stack>
      <ImpactForm {...props} />
      {impact?.tables.map((table) => (
        <ImpactTable key={table.title} table={table} audit={props.audit} />
      ))}
      {impact && (
        <Section title="How these tables are made">
          <List size="sm" spacing={4}>
            {impact.choices.map((choice) => (
              <List.Item key={choice}>{choice}</List.Item>
            ))}
          </List>
        </Section>
      )}
    </Stack>
  );
}

function ImpactTable({ table, audit }: { table: Schemas["ImpactTable"]; audit: Audit }) {
  // Where some people have several rows, the counts are not of people.
  const repeated = audit.rows.people != null;
  const weighted = audit.spec.roles.weight
    ? " The rates are weighted, and the counts are not."
    : "";
  const { title, basis, categories, reference, unknown } = table;
  const counted = basis === "selection" ? "Selected" : "Better than the median";
  return (
    <Section
      title={title}
      description={`Of unknown category, and left out of the ratios: ${repeated ? plural(unknown, "row") : plural(unknown, "person", "people")}.${weighted}`}
    >
      <ScrollTable label={title}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th w="36%">Category</Table.Th>
            {[repeated ? "Rows" : "People", counted, `${humanize(basis)} rate`, "Impact ratio"].map(
              (heading) => (
                <Table.Th key={heading} ta="right" w="16%">
                  {heading}
                </Table.Th>
              ),
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {categories.map(({ name, n, selected, rate, impact_ratio }) => (
            <Table.Tr key={name}>
              <Table.Th scope="row">{name}</Table.Th>
              <Table.Td ta="right">{formatCount(n)}</Table.Td>
              <Table.Td ta="right">{formatCount(selected)}</Table.Td>
              <Table.Td ta="right">
                <EstimateValue estimate={rate} format={formatPercent} />
              </Table.Td>
              <Table.Td ta="right">
                <EstimateValue estimate={impact_ratio} />
                {name === reference && (
                  <Text size="xs" c="dimmed">
                    reference
                  </Text>
                )}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </ScrollTable>
    </Section>
  );
}
