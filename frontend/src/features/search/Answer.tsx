import { useReport } from "@/api/reports";
import { LinkButton } from "@/components/LinkButton";
import { Blocks } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { ResultTable } from "@/components/report/ResultTable";
import { Section } from "@/components/Section";
import { StatGrid } from "@/components/Stat";
import type { Search } from "./api";

/** The choice with its figures on the test rows, or why there is none. */
export function Answer({ search: { id, chosen, runs } }: { search: Search }) {
  const { lead, findings, tables } = useReport(id, Object.keys(runs).length);
  return (
    <Section
      title={chosen ? `Chosen: ${chosen.title}` : "No candidate meets the limit"}
      description={
        chosen &&
        "Chosen on validation rows. These figures are from the test rows, with 95% intervals."
      }
      actions={
        chosen && (
          <LinkButton to={`/runs/${chosen.id}`} onward>
            Open the chosen run
          </LinkButton>
        )
      }
    >
      {chosen && (
        <StatGrid>
          <Blocks blocks={lead} />
        </StatGrid>
      )}
      <Findings findings={findings} />
      <ResultTable titled table={tables.runs} />
    </Section>
  );
}
