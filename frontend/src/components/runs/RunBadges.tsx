import { Badge, Group, Tooltip } from "@mantine/core";
import { TriangleAlert } from "lucide-react";

import { FLAGS, type Run } from "./runs";

export const TRAITS = {
  needs_group_at_decision: {
    label: "Needs the group",
    meaning: "It must know a person's group to decide about them, which the law may forbid.",
  },
  randomizes: {
    label: "Randomizes",
    meaning:
      "A seeded draw settles some decisions, so near-identical people can be treated differently.",
  },
};

interface Props {
  /** A run, or a method's traits. */
  of: Pick<Run, keyof typeof TRAITS> & Partial<Pick<Run, "flags">>;
}

/** What to know before trusting or deploying a run. */
export function RunBadges({ of }: Props) {
  const traits = (["needs_group_at_decision", "randomizes"] as const).filter((trait) => of[trait]);
  if (!traits.length && !of.flags?.length) return null;
  return (
    <Group gap={4} mt={4}>
      {of.flags?.map((flag) => (
        <Tooltip key={flag} label={FLAGS[flag].meaning}>
          <Badge size="sm" color="red" leftSection={<TriangleAlert size={11} />} tabIndex={0}>
            {FLAGS[flag].label}
          </Badge>
        </Tooltip>
      ))}
      {traits.map((trait) => (
        <Tooltip key={trait} label={TRAITS[trait].meaning}>
          <Badge size="sm" color="gray" tabIndex={0}>
            {TRAITS[trait].label}
          </Badge>
        </Tooltip>
      ))}
    </Group>
  );
}
