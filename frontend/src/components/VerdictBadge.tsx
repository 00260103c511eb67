import { Badge, Tooltip } from "@mantine/core";
import { Check, CircleHelp, TriangleAlert } from "lucide-react";

const VERDICTS = {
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
};

interface Props {
  verdict: keyof typeof VERDICTS;
  /** Why this notion got it; otherwise the verdict's general meaning is shown. */
  explanation?: string;
}

export function VerdictBadge({ verdict, explanation }: Props) {
  const { label, color, icon: Icon, meaning } = VERDICTS[verdict];
  return (
    <Tooltip label={explanation || meaning}>
      <Badge color={color} leftSection={<Icon size={12} />} tabIndex={0}>
        {label}
      </Badge>
    </Tooltip>
  );
}
