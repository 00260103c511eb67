import { Text, Tooltip } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { estimateText } from "@/lib/estimate";
import { formatNumber, formatSigned } from "@/lib/format";

type Test = Schemas["StudyContrast"] | Schemas["ScoreRankTest"];

export const LEVELS_NOTE =
  "One, two and three marks stand for p under 0.05, 0.01 and 0.001, corrected for multiple comparisons.";

export function testText(test: Test): string {
  const { p_value: p } = test;
  const chance = p === null ? [] : [`corrected p ${p < 0.001 ? "under 0.001" : formatNumber(p)}`];
  const size = "difference" in test ? [estimateText(test.difference, formatSigned)] : [];
  return [...size, ...chance].join(", ");
}

/** A significant test's signs, which explain themselves. */
export function Mark({ test, against }: { test: Test | null | undefined; against: string }) {
  if (!test?.mark) return null;
  return (
    <Tooltip label={`Against ${against}: ${testText(test)}`}>
      <Text span size="sm" fw={600} tabIndex={0} style={{ cursor: "help" }}>
        {test.mark}
      </Text>
    </Tooltip>
  );
}
