import { Anchor, Badge, Table } from "@mantine/core";
import { Database, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import { type Dataset, useDatasets } from "@/api/datasets";
import { Breakable } from "@/components/Breakable";
import { IconButton } from "@/components/IconButton";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { EmptyState, Loaded } from "@/components/states";
import { formatCount, formatDate } from "@/lib/format";
import { describeRoles } from "../describeRoles";
import { DeleteDataset } from "./DeleteDataset";

export function DatasetList() {
  const [doomed, setDoomed] = useState<Dataset | null>(null);
  return (
    <Section title="Your data sets">
      <Loaded query={useDatasets()}>
        {(datasets) =>
          datasets.length === 0 ? (
            <EmptyState
              icon={Database}
              title="No data sets yet"
              description="Drop a file above, or load the sample."
            />
          ) : (
            <ScrollTable label="Data sets" highlightOnHover miw={640}>
              <Table.Thead>
                <Table.Tr>
                  <Table.Th>Name</Table.Th>
                  <Table.Th ta="right">Rows</Table.Th>
                  <Table.Th ta="right">Columns</Table.Th>
                  <Table.Th pl="xl">Compares</Table.Th>
                  <Table.Th>Added</Table.Th>
                  <Table.Td />
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {datasets.map((dataset) => (
                  <Row key={dataset.id} dataset={dataset} onDelete={() => setDoomed(dataset)} />
                ))}
              </Table.Tbody>
            </ScrollTable>
          )
        }
      </Loaded>
      {doomed && <DeleteDataset dataset={doomed} onClose={() => setDoomed(null)} />}
    </Section>
  );
}

function Row({ dataset, onDelete }: { dataset: Dataset; onDelete: () => void }) {
  return (
    <Table.Tr>
      <Table.Th scope="row">
        <Anchor component={Link} to={`/data/${dataset.id}`} size="sm" fw={600}>
          <Breakable text={dataset.name} />
        </Anchor>
      </Table.Th>
      <Table.Td ta="right">{formatCount(dataset.rows)}</Table.Td>
      <Table.Td ta="right">{formatCount(dataset.columns.length)}</Table.Td>
      <Table.Td pl="xl">
        {dataset.roles ? (
          <Breakable text={describeRoles(dataset.roles)} />
        ) : (
          <Badge color="yellow">No roles yet</Badge>
        )}
      </Table.Td>
      <Table.Td c="dimmed">{formatDate(dataset.created_at)}</Table.Td>
      <Table.Td ta="right">
        <IconButton label={`Delete ${dataset.name}`} icon={Trash2} onClick={onDelete} />
      </Table.Td>
    </Table.Tr>
  );
}
