import { Alert, Badge, Button } from "@mantine/core";
import { ArrowRight, Check, SearchX, TriangleAlert } from "lucide-react";
import { Link } from "react-router";

import { useGlossary } from "@/api/glossary";
import { AssumptionList } from "@/components/Assumptions";
import { EstimateValue } from "@/components/EstimateValue";
import { Findings } from "@/components/report/Findings";
import type { Run } from "@/components/runs/runs";
import { Section } from "@/components/Section";
import { Stat, StatGrid } from "@/components/Stat";
import { TermLabel } from "@/components/TermLabel";
import { valueText } from "@/lib/estimate";
import { formatNumber, formatPercent, formatShort, plural } from "@/lib/format";
import type { Search } from "./api";
import { qualityOf } from "./standing";

const approvalRate = ({ confusion, test_rows }: Run) =>
  confusion && (confusion.true_positives + confusion.false_positives) / test_rows;

/** The choice with its figures on the test rows, or why there is none. */
export function Answer({ search }: { search: Search }) {
  const glossary = useGlossary();
  const { chosen, baseline, findings, plan, limit_kept, uncovered } = search;
  if (!findings.length) return null;
  const assumed = <AssumptionList sentences={search.assumptions} />;
  if (!chosen || !baseline) {
    return (
      <>
        <Alert color="orange" icon={<SearchX />} title="No candidate meets the limit">
          <Findings findings={findings} />
        </Alert>
        {assumed}
      </>
    );
  }
  const { notion, max_gap } = plan.spec;
  const quality = qualityOf(search);
  const keptForAll = limit_kept && !uncovered.length;
  const Icon = keptForAll ? Check : TriangleAlert;
  const kept = keptForAll ? "Kept" : `${plural(uncovered.length, "group")} not covered`;
  const verdict = limit_kept === null ? "Not confirmed" : limit_kept ? kept : "Exceeded";
  return (
    <Section
      title={`Chosen: ${chosen.title}`}
      description="Chosen on validation rows. These figures are from the test rows, with 95% intervals."
      actions={
        <Button component={Link} to={`/runs/${chosen.id}`} rightSection={<ArrowRight size={16} />}>
          Open the chosen run
        </Button>
      }
    >
      <StatGrid>
        <Stat
          label={<TermLabel id={notion} suffix=" gap" />}
          note={`Baseline: ${valueText(baseline.notions[notion]?.gap.value, formatNumber)}`}
        >
          <EstimateValue estimate={chosen.notions[notion]?.gap} large />
        </Stat>
        <Stat
          label="Your limit, on the test rows"
          note={
            <Badge
              miw="max-content"
              color={keptForAll ? "brand" : "orange"}
              leftSection={<Icon size={12} />}
            >
              {verdict}
            </Badge>
          }
        >
          {formatShort(max_gap)}
        </Stat>
        <Stat
          label={<TermLabel id={quality} />}
          note={`Baseline: ${valueText(baseline.utility[quality]?.value, glossary.format(quality))}`}
        >
          <EstimateValue
            estimate={chosen.utility[quality]}
            format={glossary.format(quality)}
            large
          />
        </Stat>
        {chosen.confusion && (
          <Stat
            label="Approval rate"
            note={`Baseline: ${valueText(approvalRate(baseline), formatPercent)}`}
          >
            {valueText(approvalRate(chosen), formatPercent)}
          </Stat>
        )}
      </StatGrid>
      {assumed}
      <Findings findings={findings} />
    </Section>
  );
}
