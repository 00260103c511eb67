import { Table, Text } from "@mantine/core";

import type { Dataset } from "@/api/datasets";
import { ColumnHeading, DataCell } from "@/components/dataCells";
import { Pager } from "@/components/Pager";
import { ScrollTable } from "@/components/ScrollTable";
import { Section } from "@/components/Section";
import { Loaded } from "@/components/states";
import { formatCount } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import { useRows } from "../api";

const PAGE_ROWS = 10;

export function RowsPreview({ dataset }: { dataset: Dataset }) {
  const [params, update] = useUrlParams();
  const pages = Math.ceil(dataset.rows / PAGE_ROWS);
  const page = Math.min(pages, Math.max(1, Math.floor(Number(params.get("page"))) || 1));
  const first = (page - 1) * PAGE_ROWS;
  const rows = useRows(dataset, first, PAGE_ROWS);
  const sides = dataset.columns.map(({ kind }) => (kind === "numeric" ? "right" : "left"));
  const last = Math.min(first + PAGE_ROWS, dataset.rows);
  return (
    <Section
      title="Rows"
      description={`${formatCount(first + 1)} to ${formatCount(last)} of ${formatCount(dataset.rows)}, as the file spells them`}
      actions={
        <Pager
          of="rows"
          total={pages}
          value={page}
          onChange={(to) => update({ page: String(to) })}
        />
      }
    >
      <Loaded query={rows}>
        {({ offset, cells, unread }) => (
          <ScrollTable label="Rows" verticalSpacing={6} style={{ whiteSpace: "nowrap" }}>
            <Table.Thead>
              <Table.Tr>
                <Table.Th ta="right" w={56}>
                  Row
                </Table.Th>
                {dataset.columns.map(({ name }, column) => (
                  <ColumnHeading key={name} name={name} ta={sides[column]} />
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {cells.map((texts, row) => (
                <Table.Tr key={row}>
                  <Table.Td ta="right" c="dimmed">
                    {formatCount(offset + row + 1)}
                  </Table.Td>
                  {texts.map((text, column) => (
                    <DataCell key={column} text={text} ta={sides[column]}>
                      <Cell text={text} unread={unread[row]?.[column]} />
                    </DataCell>
                  ))}
                </Table.Tr>
              ))}
            </Table.Tbody>
          </ScrollTable>
        )}
      </Loaded>
    </Section>
  );
}

function Cell({ text, unread }: { text: string | null; unread?: boolean }) {
  if (text === null || unread) {
    return (
      <Text span inherit c="dimmed" fs="italic">
        {text === null ? "blank" : `${text} (missing)`}
      </Text>
    );
  }
  return text;
}
