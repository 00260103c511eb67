import { Badge, Tooltip } from "@mantine/core";
import { Check, CircleHelp, Info, TriangleAlert } from "lucide-react";

const LEVELS = {
  disparity: {
    label: "Disparity",
    color: "orange",
    icon: TriangleAlert,
    meaning: "The gap is beyond the tolerance, and larger than chance explains.",
  },
  within_tolerance: {
    label: "Within tolerance",
    color: "brand",
    icon: Check,
    meaning: "The gap's whole 95% interval lies within the tolerances.",
  },
  inconclusive: {
    label: "Inconclusive",
    color: "gray",
    icon: CircleHelp,
    meaning: "These rows neither show a disparity nor rule one out.",
  },
  caution: { label: "Caution", color: "yellow", icon: TriangleAlert, meaning: "" },
  note: { label: "Note", color: "gray", icon: Info, meaning: "" },
};

type Level = keyof typeof LEVELS;

export const levelOf = (label: string) =>
  (Object.keys(LEVELS) as Level[]).find((level) => LEVELS[level].label === label);

interface Props {
  level: Level;
  /** Why it was given; otherwise a verdict's general meaning is shown. */
  explanation?: string;
  label?: string;
}

/** A verdict, a caution or a note. */
export function LevelBadge({ level, explanation, label = LEVELS[level].label }: Props) {
  const { color, icon: Icon, meaning } = LEVELS[level];
  return (
    <Tooltip label={explanation || meaning} disabled={!meaning}>
      <Badge
        color={color}
        variant={level === "note" ? "default" : "light"}
        leftSection={<Icon size={12} />}
        miw="max-content"
        tabIndex={meaning ? 0 : undefined}
      >
        {label}
      </Badge>
    </Tooltip>
  );
}
