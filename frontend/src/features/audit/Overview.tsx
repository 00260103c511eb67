import { Box, SimpleGrid, Stack, Text } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { IntervalChart } from "@/components/charts/IntervalChart";
import { type Fact, Facts } from "@/components/Facts";
import { Findings } from "@/components/report/Findings";
import { Section } from "@/components/Section";
import { TextLink } from "@/components/TextLink";
import { formatCount, formatDate, formatList, formatPercent } from "@/lib/format";
import type { Audit, ViewProps } from "./api";
import { HeadlineMetrics } from "./HeadlineMetrics";

const MOST_GROUPS = 30;

/** The view that has more on a topic. */
const VIEWS: Record<string, string> = {
  notions: "measures",
  cutoff: "scores",
  scan: "subgroups",
  proxies: "subgroups",
  adverse_impact: "impact",
};

export function Overview({ stored, audit }: ViewProps) {
  const { rows, spec } = audit;
  const people = rows.people ?? rows.counted;
  const said = audit.findings.map(({ text }) => text).join(" ");
  const notices = audit.notices.filter(({ message }) => !said.includes(message));
  const dropped = Object.entries(rows.dropped).map(([why, n]) => `${formatCount(n)}: ${why}`);
  return (
    <Stack>
      <Section title="Findings" description={audit.captions.subject}>
        <Findings
          led
          findings={audit.findings}
          action={({ topic }) =>
            VIEWS[topic] && (
              <TextLink to={`?audit=${audit.id}&view=${VIEWS[topic]}`}>Details</TextLink>
            )
          }
        />
      </Section>
      <HeadlineMetrics audit={audit} />
      <GroupCharts audit={audit} />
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

function GroupCharts({ audit }: { audit: Audit }) {
  const glossary = useGlossary();
  const largest = audit.groups.toSorted((a, b) => b.n - a.n).slice(0, MOST_GROUPS);
  const groups = audit.groups.filter((group) => largest.includes(group));
  const names = groups.map(({ name, small }) => (small ? `${name} (small)` : name));
  const rates = Object.keys(audit.captions).filter((id) => groups[0]?.rates[id]);
  const shareTitle = audit.spec.roles.weight ? "Weighted share" : "Share of rows";
  const titleOf = (id: string) =>
    id === "selection_rate" && audit.audited === "outcomes"
      ? "Favorable outcome rate"
      : glossary.title(id);
  return (
    <Section
      title="Groups"
      description={
        groups.length < audit.groups.length &&
        `The ${groups.length} largest of ${audit.groups.length}. “All measures” has every group.`
      }
    >
      <SimpleGrid minColWidth="min(100%, 420px)" autoFlow="auto-fit" spacing="xl">
        {rates.map((id) => (
          <IntervalChart
            key={id}
            title={titleOf(id)}
            description={audit.captions[id]}
            names={names}
            series={[{ name: titleOf(id), estimates: groups.map((group) => group.rates[id]) }]}
            axisLabel={titleOf(id)}
            format={glossary.format(id)}
          />
        ))}
        <IntervalChart
          title="Group shares"
          description={audit.captions.share}
          names={names}
          series={[{ name: shareTitle, estimates: groups.map(({ share }) => share) }]}
          axisLabel={shareTitle}
          format={formatPercent}
        />
      </SimpleGrid>
    </Section>
  );
}
