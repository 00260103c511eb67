import type { Schemas } from "@/api/client";
import type { Dataset } from "@/api/datasets";
import { ConfirmDialog } from "@/components/ConfirmDialog";
import { Loaded } from "@/components/states";
import { formatCount, formatList, humanize, plural } from "@/lib/format";

import { useDeleteDataset, useDependents } from "../datasetCalls";

function describe({ analyses, runs }: Schemas["DatasetDependents"]): string {
  const kinds = Object.entries(analyses);
  if (kinds.length === 0) return "Nothing has been made from it yet.";
  const total = kinds.reduce((sum, [, count]) => sum + count, 0);
  const parts = kinds.map(([kind, count]) => `${humanize(kind)}: ${formatCount(count)}`);
  const lost = [`${plural(total, "analysis", "analyses")} (${parts.join(", ")})`];
  if (runs > 0) lost.push(plural(runs, "trained model"));
  return `${formatList(lost)} will be deleted with it.`;
}

export function DeleteDataset({ dataset, onClose }: { dataset: Dataset; onClose: () => void }) {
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
        {(made) =>
          `The uploaded file and its ${plural(dataset.rows, "row")} are removed for good. ${describe(made)}`
        }
      </Loaded>
    </ConfirmDialog>
  );
}
