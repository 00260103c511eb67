import type { Dataset } from "@/api/datasets";
import { DataTable, userColumn } from "@/components/DataTable";
import { Pager } from "@/components/Pager";
import { Section } from "@/components/Section";
import { Loaded } from "@/components/states";
import { formatCount } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import { useRows } from "../api";

const PAGE_ROWS = 10;
const MISSING = { c: "dimmed", fs: "italic" };

export function RowsPreview({ dataset }: { dataset: Dataset }) {
  const [params, update] = useUrlParams();
  const pages = Math.ceil(dataset.rows / PAGE_ROWS);
  const page = Math.min(pages, Math.max(1, Math.floor(Number(params.get("page"))) || 1));
  const first = (page - 1) * PAGE_ROWS;
  const rows = useRows(dataset, first, PAGE_ROWS);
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
          <DataTable
            label="Rows"
            verticalSpacing={6}
            rows={cells}
            columns={[
              { title: "Row", right: true, cell: (_, row) => formatCount(offset + row + 1) },
              ...dataset.columns.map(({ name, kind }, at) => ({
                ...userColumn<(string | null)[]>(
                  name,
                  (texts, row) =>
                    unread[row]?.[at] ? `${texts[at]} (missing)` : (texts[at] ?? "blank"),
                  (texts, row) => (texts[at] === null || unread[row]?.[at]) && MISSING,
                ),
                right: kind === "numeric",
              })),
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}
