import { List } from "@mantine/core";

import type { Schemas } from "@/api/client";
import type { ListedDataset } from "@/api/datasets";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Loaded } from "@/components/states";
import { plural } from "@/lib/format";
import { useDeleteDataset, useDependents } from "../api";

const NOUNS: Record<string, [one: string, many?: string]> = {
  review: ["review"],
  audit: ["audit"],
  experiment: ["experiment"],
  study: ["study", "studies"],
  search: ["search", "searches"],
  prediction: [
    "uploaded file of new rows, with its decisions",
    "uploaded files of new rows, with their decisions",
  ],
};
const CAUSAL_KINDS = ["causal", "causal graph", "causal effects"];

/** Everything that goes with the data set, one line for each kind. */
function losses({ analyses, runs }: Schemas["DatasetDependents"]): string[] {
  const kinds = Object.keys(analyses);
  return [
    ...Object.entries(NOUNS).map(
      ([kind, noun]) => analyses[kind] && plural(analyses[kind], ...noun),
    ),
    runs > 0 &&
      plural(
        runs,
        "trained model, with its test predictions",
        "trained models, with their test predictions",
      ),
    kinds.some((kind) => CAUSAL_KINDS.includes(kind)) &&
      "The causal analysis, with your constraints and edits",
    kinds.some((kind) => !(kind in NOUNS) && !CAUSAL_KINDS.includes(kind)) &&
      "The results about individuals: maps, counterfactuals and recourse",
  ].filter((line) => typeof line === "string");
}

export function DeleteDataset({
  dataset,
  onClose,
}: {
  dataset: ListedDataset;
  onClose: () => void;
}) {
  const dependents = useDependents(dataset.id);
  const remove = useDeleteDataset(dataset.id);
  return (
    <ConfirmDialog
      title={`Delete ${dataset.name}?`}
      confirmLabel="Delete data set"
      pending={remove.isPending || dependents.isPending}
      error={remove.error}
      onConfirm={() => remove.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Loaded query={dependents}>
        {(made) => (
          <>
            These are removed for good, and jobs that work on them are stopped:
            <List size="sm" my="xs">
              {[
                `The uploaded file with its ${plural(dataset.rows, "row")}, and its roles`,
                ...losses(made),
              ].map((line) => (
                <List.Item key={line}>{line}</List.Item>
              ))}
            </List>
            Reports and files that you have downloaded stay where they are.
          </>
        )}
      </Loaded>
    </ConfirmDialog>
  );
}
