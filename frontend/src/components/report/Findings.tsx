import { Box, Flex, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

import type { Finding } from "@/api/reports";
import { LevelBadge } from "../LevelBadge";

interface Props {
  findings: Finding[];
  /** Whether the first is the answer, which stands out. */
  led?: boolean;
  /** A link or a button to follow a finding's text. */
  action?: (finding: Finding) => ReactNode;
}

const isAssumption = ({ topic }: Finding) => topic === "assumptions";

/** With all assumptions as the lines of one, so that they do not crowd out the other findings. */
function gathered(findings: Finding[]): Finding[] {
  const assumed = findings.filter(isAssumption);
  const text = assumed.map((finding) => finding.text).join("\n");
  return findings
    .filter((finding) => !isAssumption(finding) || finding === assumed[0])
    .map((finding) => (finding === assumed[0] ? { ...finding, text } : finding));
}

export function Findings({ findings, led = false, action }: Props) {
  if (!findings.length) return null;
  // The same badge on every line would say nothing.
  const alike = findings.every((one) => one.level === "note" && !isAssumption(one));
  return (
    <Stack component="ul" aria-label="Findings" gap="sm" m={0} p={0}>
      {gathered(findings).map((finding, index) => (
        <Flex
          component="li"
          key={index}
          direction={{ base: "column", xs: "row" }}
          align="baseline"
          columnGap="sm"
        >
          <Box w={140} flex="none" hidden={alike}>
            <LevelBadge
              level={finding.level}
              label={isAssumption(finding) ? "Assumed" : undefined}
            />
          </Box>
          <Text
            component="div"
            size="sm"
            {...(led && !index && { size: "lg", fw: 550 })}
            miw={0}
            maw="min(100%, 960px)"
            style={{ whiteSpace: "pre-line" }}
          >
            {finding.title && <b>{finding.title}: </b>}
            {finding.text} {action?.(finding)}
          </Text>
        </Flex>
      ))}
    </Stack>
  );
}
