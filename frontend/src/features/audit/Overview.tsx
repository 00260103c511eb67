import { Box, Stack, Text, Title } from "@mantine/core";

import { type Finding, sectionOf } from "@/api/reports";
import { type Fact, Facts } from "@/components/Facts";
import { Blocks, Charts, Sections } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { ResultTable } from "@/components/report/ResultTable";
import { Section } from "@/components/Section";
import { StatGrid } from "@/components/Stat";
import { TextLink } from "@/components/TextLink";
import { formatCount, formatDate, formatList } from "@/lib/format";
import type { ViewProps } from "./api";
import { BREAKDOWNS } from "./BreakdownsView";
import { columnsOf, narrowed } from "./columns";
import { MetricCards } from "./MetricCards";
import { SuggestedViews } from "./SuggestedViews";

/** The view that has more on a topic. */
const VIEWS: Record<string, string> = {
  ...Object.fromEntries(BREAKDOWNS.map((topic) => [topic, "breakdowns"])),
  adjusted: "why",
  drivers: "why",
  challenger: "challenger",
  notions: "measures",
  cutoff: "scores",
  scan: "subgroups",
  proxies: "subgroups",
  adverse_impact: "impact",
};

/** Of all the sensitive columns at once. */
export function Overview(props: ViewProps) {
  const { stored, audit } = props;
  const { rows, spec } = audit;
  const people = rows.people ?? rows.counted;
  const said = audit.findings.map(({ text }) => text).join(" ");
  const notices = audit.notices.filter(({ message }) => !said.includes(message));
  const dropped = Object.entries(rows.dropped).map(([why, n]) => `${formatCount(n)}: ${why}`);
  const action = ({ topic, title: column }: Finding) => {
    if (topic === "suggested") {
      return <SuggestedViews stored={stored} views={narrowed(props, column).audit.suggested} />;
    }
    const view = VIEWS[topic];
    const search =
      view && new URLSearchParams({ audit: stored.id, view, ...(column && { column }) });
    return search && <TextLink to={`?${search}`}>Details</TextLink>;
  };
  return (
    <Stack>
      <Section title="Findings" description={audit.captions.subject}>
        <Findings led findings={audit.findings} action={action} />
      </Section>
      {columnsOf(stored).map((column) => (
        <OneColumn key={column} column={column} {...narrowed(props, column)} />
      ))}
      <StatGrid>
        <MetricCards audit={audit} ids={["consistency", "coefficient_of_variation"]} />
      </StatGrid>
      <Section title="About this audit">
        <Facts
          facts={[
            ["Rows used", `${formatCount(rows.used)} of ${formatCount(rows.read)}`],
            ...(people == null ? [] : [["People", formatCount(people)] as Fact]),
            ["Rows left out", formatList(dropped) || "None"],
            ["Tolerances", `Gap ${spec.tolerances?.gap}, ratio ${spec.tolerances?.ratio}`],
            ["Seed", spec.seed],
            ["Run on", formatDate(stored.created_at)],
          ]}
        />
        {notices.length > 0 && (
          <Box>
            {notices.map(({ message }) => (
              <Text key={message} size="sm" c="dimmed">
                {message}
              </Text>
            ))}
          </Box>
        )}
      </Section>
    </Stack>
  );
}

function OneColumn({ column, audit, report }: ViewProps & { column: string }) {
  const judged = sectionOf(report, "figures").filter((one) => one.kind === "figure" && one.level);
  // A funnel's rows cannot be pooled, and where no value is favorable there are only shares.
  const main = audit.stages ? "stages" : audit.comparisons.length ? "comparisons" : "classes";
  const blocks = sectionOf(report, main);
  return (
    <>
      {column && (
        <Title order={2} mt="sm">
          By {column}
        </Title>
      )}
      <StatGrid>
        <Blocks blocks={judged} />
        {!audit.stages && (
          <MetricCards audit={audit} ids={["disparate_impact", "statistical_parity_difference"]} />
        )}
      </StatGrid>
      <Section title={column ? `Groups of ${column}` : "Groups"}>
        <ResultTable table={blocks.find((block) => block.kind === "table")} />
        <Charts blocks={[...blocks, ...(audit.stages ? [] : sectionOf(report, "groups"))]} />
      </Section>
      <Sections report={report} ids={["estimators"]} />
    </>
  );
}
