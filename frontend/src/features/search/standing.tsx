import { Badge, Tooltip } from "@mantine/core";

import type { Candidate, Search } from "./api";

const STANDINGS: Record<Candidate["standing"], [label: string, color: string, meaning: string]> = {
  meets_limit: ["Meets the limit", "brand", "Its gap on validation rows is within the limit."],
  lacks_margin: [
    "Too little margin",
    "gray",
    "Its gap is within the limit, but not with the confidence that you asked for.",
  ],
  over_limit: ["Over the limit", "gray", "Its gap on validation rows is over the limit."],
  other_rate: ["Other approval rate", "gray", "It approves more or fewer than the baseline."],
  degenerate: ["Degenerate", "red", "It decides nearly everyone alike, or no better than chance."],
  no_gap: ["Gap not defined", "gray", "A group has too few rows of the kind that the gap needs."],
  failed: ["Failed", "red", "It could not be fitted."],
};

export const numberedTitle = ({ number, title }: Candidate) => `#${number} ${title}`;

export const standingLabel = ({ standing }: Candidate) => STANDINGS[standing][0];

/** The utility metric that the search maximizes. */
export const qualityOf = ({ plan }: Search) =>
  plan.spec.roles.problem === "regression" ? "r2" : "accuracy";

export interface CandidatesProps {
  search: Search;
  selected: Candidate;
  onSelect: (number: number) => void;
}

export function StandingBadge({ search, candidate }: { search: Search; candidate: Candidate }) {
  const [label, color, meaning] = STANDINGS[candidate.standing];
  const chosen = candidate.number === search.chosen_number;
  return (
    <Tooltip label={candidate.failure ?? meaning}>
      <Badge color={color} variant={chosen ? "filled" : undefined} tabIndex={0} miw="max-content">
        {chosen ? "Chosen" : label}
      </Badge>
    </Tooltip>
  );
}
