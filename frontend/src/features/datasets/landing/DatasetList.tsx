import { Anchor, Badge } from "@mantine/core";
import { Database, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import { type ListedDataset, useDatasets } from "@/api/datasets";
import { Breakable } from "@/components/Breakable";
import { type DataColumn, DataTable } from "@/components/DataTable";
import { IconButton } from "@/components/IconButton";
import { Section } from "@/components/Section";
import { EmptyState, Loaded } from "@/components/states";
import { formatCount, formatDate } from "@/lib/format";
import { describeRoles } from "../describeRoles";
import { DeleteDataset } from "./DeleteDataset";

export function DatasetList() {
  const [doomed, setDoomed] = useState<ListedDataset | null>(null);
  const columns: DataColumn<ListedDataset>[] = [
    {
      title: "Name",
      cell: ({ id, name }) => (
        <Anchor component={Link} to={`/data/${id}`} size="sm" fw={600}>
          <Breakable text={name} />
        </Anchor>
      ),
    },
    { title: "Rows", right: true, cell: ({ rows }) => formatCount(rows) },
    { title: "Columns", right: true, cell: ({ column_count }) => formatCount(column_count) },
    {
      title: "Compares",
      cell: ({ roles }) =>
        roles ? (
          <Breakable text={describeRoles(roles)} />
        ) : (
          <Badge color="yellow">No roles yet</Badge>
        ),
    },
    { title: "Added", cell: ({ created_at }) => formatDate(created_at) },
    {
      cell: (one) => (
        <IconButton label={`Delete ${one.name}`} icon={Trash2} onClick={() => setDoomed(one)} />
      ),
    },
  ];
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
            <DataTable
              label="Data sets"
              highlightOnHover
              miw={640}
              rows={datasets}
              columns={columns}
            />
          )
        }
      </Loaded>
      {doomed && <DeleteDataset dataset={doomed} onClose={() => setDoomed(null)} />}
    </Section>
  );
}
