import { Badge, Paper, Switch } from "@mantine/core";
import { useState } from "react";

import { DotsChart } from "@/components/charts/DotsChart";
import { ResultTable } from "@/components/report/ResultTable";
import { Section } from "@/components/Section";
import { SideBySide } from "@/components/SideBySide";
import { useUrlParams } from "@/lib/routing";
import { type Search, useCandidatesView } from "./api";
import { CandidatePanel } from "./CandidatePanel";

/** Those tried so far, to select one from. */
export function Candidates({ search }: { search: Search }) {
  const { candidates, frontier, chosen_number, nearest_number } = search;
  const [params, update] = useUrlParams();
  const [onlyFrontier, setOnlyFrontier] = useState(false);
  const view = useCandidatesView(search.id);
  const wanted = Number(params.get("candidate") ?? chosen_number ?? nearest_number);
  const selected = candidates.find(({ number }) => number === wanted) ?? candidates[0];
  if (!view || !selected) return null;
  const choice = {
    selected: String(selected.number),
    onSelect: (candidate: string) => update({ candidate }),
  };
  const { rows, about_rows } = view.table;
  const shown = (_: unknown, row: number) =>
    !onlyFrontier || frontier.includes(Number(about_rows[row]?.key));
  const table = { ...view.table, rows: rows.filter(shown), about_rows: about_rows.filter(shown) };
  const marks = (row: number) => {
    const number = Number(table.about_rows[row]?.key);
    return (
      <>
        {number === chosen_number && <Badge variant="filled">Chosen</Badge>}{" "}
        {frontier.includes(number) && <Badge color="teal">Frontier</Badge>}{" "}
        {number in search.runs && <Badge color="gray">Stored</Badge>}
      </>
    );
  };
  const cells = rows[about_rows.findIndex(({ key }) => key === choice.selected)] ?? [];
  return (
    <>
      <SideBySide first={8} level>
        <Paper withBorder p="lg" miw={0}>
          <DotsChart chart={view.chart} height={380} {...choice} />
        </Paper>
        <CandidatePanel
          key={selected.number}
          search={search}
          candidate={selected}
          columns={table.columns}
          cells={cells}
        />
      </SideBySide>
      <Section
        title="Every candidate"
        description="On validation rows. Those that meet the limit come first, the best on top."
        actions={
          <Switch
            label="Only the frontier"
            checked={onlyFrontier}
            onChange={(event) => setOnlyFrontier(event.currentTarget.checked)}
          />
        }
      >
        <ResultTable table={table} marks={marks} choice={choice} />
      </Section>
    </>
  );
}
