/** Words and addresses for the knowledge graph's terms. */

import { humanize } from "./format";

export const STAGES: Record<string, string> = {
  pre: "Before training",
  in: "During training",
  post: "After training",
};

export const stageLabel = (stage: string | null) =>
  stage === null ? "Other methods" : (STAGES[stage] ?? stage);

/** A limitation's tab in the wizard, or the one that all conflicts share. */
export const concernGroup = ({ label, type }: { label: string; type: string | null }) =>
  label === "Conflict" ? "Conflicts" : humanize(type ?? "other");

/** An id alone is ambiguous: `equalized_odds` is both a notion and a method. */
export const nodeKey = ({ label, id }: { label: string; id: string }) => `${label}:${id}`;

export const nodePath = (label: string, id: string) =>
  `/knowledge?${new URLSearchParams({ node: nodeKey({ label, id }) })}`;
