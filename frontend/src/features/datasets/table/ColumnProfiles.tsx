import { SimpleGrid, Text } from "@mantine/core";
import { useState } from "react";

import type { Dataset } from "@/api/datasets";
import { SearchBox } from "@/components/forms/SearchBox";
import { Pager } from "@/components/Pager";
import { Section } from "@/components/Section";
import { ColumnCard } from "./ColumnCard";

const PAGE_COLUMNS = 24;

export function ColumnProfiles({ dataset }: { dataset: Dataset }) {
  const [search, setSearch] = useState("");
  const [wanted, setPage] = useState(1);
  const found = dataset.columns.filter(({ name }) =>
    name.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const pages = Math.ceil(found.length / PAGE_COLUMNS);
  const page = Math.min(wanted, pages);
  return (
    <Section
      title="Columns"
      description="Check each type: numbers that only name something, such as job codes, are categories."
      actions={
        <>
          <Pager of="columns" total={pages} value={page} onChange={setPage} />
          <SearchBox label="Find a column" value={search} onChange={setSearch} />
        </>
      }
    >
      {found.length === 0 && <Text size="sm">No column has that in its name.</Text>}
      <SimpleGrid minColWidth={270}>
        {found.slice((page - 1) * PAGE_COLUMNS, page * PAGE_COLUMNS).map((column) => (
          <ColumnCard key={column.name} dataset={dataset} column={column} />
        ))}
      </SimpleGrid>
    </Section>
  );
}
