import { Box, Select } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { type Report, sectionOf, useReport } from "@/api/reports";
import { Blocks } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { ResultTable } from "@/components/report/ResultTable";
import { RunBadges } from "@/components/runs/RunBadges";
import { Section } from "@/components/Section";
import { useUrlParams } from "@/lib/routing";
import type { Study } from "./api";

export function Results({ study: { id, arms } }: { study: Study }) {
  const report = useReport(id, arms.length);
  const { criteria, metrics, utility, changes } = report.tables;
  return (
    <>
      <Section title="Criteria by interventions">
        <ResultTable table={criteria} marks={(row) => arms[row] && <RunBadges of={arms[row]} />} />
      </Section>
      <Section title="What each gained, cost and hurt">
        <Findings findings={report.findings} />
      </Section>
      <Groups report={report} />
      <Section title="More measures" description="Export has every measure.">
        <ResultTable titled table={metrics} />
        <ResultTable titled table={utility} />
        <Tests table={changes} />
      </Section>
    </>
  );
}

function Groups({ report }: { report: Report }) {
  const glossary = useGlossary();
  const [params, update] = useUrlParams();
  const blocks = sectionOf(report, "groups");
  const charts = blocks.filter((block) => block.kind === "boxes");
  const wanted = glossary.title(params.get("rate") ?? "selection_rate");
  const chart = charts.find(({ axis }) => axis.title === wanted) ?? charts[0];
  return (
    <Section
      title="Groups across the folds"
      actions={
        <Select
          aria-label="Rate"
          w={240}
          allowDeselect={false}
          data={charts.map(({ axis }) => axis.title)}
          value={chart?.axis.title}
          onChange={(title) =>
            update({ rate: glossary.terms.find((term) => term.title === title)?.id ?? null })
          }
        />
      }
    >
      <Blocks blocks={blocks.filter((block) => block.kind !== "boxes" || block === chart)} />
      <Tests table={report.tables.group_tests} />
    </Section>
  );
}

/** The differences and p-values behind the marks. */
function Tests({ table }: { table?: Report["tables"][string] }) {
  return (
    <Box component="details" fz="sm">
      <summary style={{ cursor: "pointer" }}>{table?.title}</summary>
      <ResultTable table={table} />
    </Box>
  );
}
