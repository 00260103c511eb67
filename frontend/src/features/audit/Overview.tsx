import { Box, Stack, Text } from "@mantine/core";

import { sectionOf } from "@/api/reports";
import { type Fact, Facts } from "@/components/Facts";
import { Charts } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { Section } from "@/components/Section";
import { TextLink } from "@/components/TextLink";
import { formatCount, formatDate, formatList } from "@/lib/format";
import type { ViewProps } from "./api";
import { HeadlineMetrics } from "./HeadlineMetrics";

/** The view that has more on a topic. */
const VIEWS: Record<string, string> = {
  notions: "measures",
  cutoff: "scores",
  scan: "subgroups",
  proxies: "subgroups",
  adverse_impact: "impact",
};

export function Overview({ stored, audit, report }: ViewProps) {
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
      <Section title="Groups">
        <Charts blocks={sectionOf(report, "groups")} />
      </Section>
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
