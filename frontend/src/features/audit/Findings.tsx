import { Badge, Box, Flex, Stack, Text } from "@mantine/core";
import { Info } from "lucide-react";

import { TextLink } from "@/components/TextLink";
import { VerdictBadge } from "@/components/VerdictBadge";
import type { Audit } from "./api";

/** The view that has more on a topic. */
const VIEWS: Record<string, string> = {
  notions: "measures",
  cutoff: "scores",
  scan: "subgroups",
  proxies: "subgroups",
  adverse_impact: "impact",
};

const ASSUMED = "assumptions";

/** With all assumptions as the lines of one, so that they do not crowd out the other findings. */
function gathered(findings: Audit["findings"]) {
  const assumed = findings.filter(({ topic }) => topic === ASSUMED);
  const text = assumed.map((finding) => finding.text).join("\n");
  return findings
    .filter((finding) => finding.topic !== ASSUMED || finding === assumed[0])
    .map((finding) => (finding === assumed[0] ? { ...finding, text } : finding));
}

export function Findings({ audit }: { audit: Audit }) {
  return (
    <Stack component="ul" gap="sm" m={0} p={0}>
      {gathered(audit.findings).map(({ topic, level, text }, index) => (
        <Flex
          component="li"
          key={index}
          direction={{ base: "column", xs: "row" }}
          align="baseline"
          columnGap="sm"
        >
          <Box w={140} flex="none">
            {level === "note" ? (
              <Badge color="gray" variant="default" leftSection={<Info size={12} />}>
                {topic === ASSUMED ? "Assumed" : "Note"}
              </Badge>
            ) : (
              <VerdictBadge verdict={level} />
            )}
          </Box>
          <Text
            size={index ? "sm" : "lg"}
            fw={index ? undefined : 550}
            miw={0}
            maw={960}
            style={{ whiteSpace: "pre-line" }}
          >
            {text}{" "}
            {VIEWS[topic] && (
              <TextLink to={`?audit=${audit.id}&view=${VIEWS[topic]}`}>Details</TextLink>
            )}
          </Text>
        </Flex>
      ))}
    </Stack>
  );
}
