import { Select, SimpleGrid, Text } from "@mantine/core";
import { useState } from "react";

import { fieldError } from "@/api/errors";
import { useGlossary } from "@/api/glossary";
import { OptionFields, type SpecFields } from "@/components/forms/OptionFields";
import { Section } from "@/components/Section";
import type { SearchSpec } from "./api";

const USUAL_GAP = 0.02;
const USUAL_RATIO = 0.8;
const RATIO = "impact_ratio";
const COSTS = ["false_approval_cost", "false_refusal_cost"];
const CONFIDENCES = [
  { value: "none", label: "None demanded" },
  ...[80, 90, 95, 99].map((percent) => ({ value: String(percent / 100), label: `${percent}%` })),
];
const MEASURES = [
  { value: "accuracy", label: "Accuracy" },
  { value: "auc", label: "AUC" },
  { value: "cost", label: "Cost of the errors" },
];

/** The fields here that show their own errors. */
export const GOAL_FIELDS = ["notion", "max_gap", "min_ratio", "measure", "max_loss", ...COSTS];

/** The form also remembers the kind of limit while its field is empty. */
export type Settings = SearchSpec & { onRatio?: boolean };

const isOnRatio = (settings: Settings) => settings.onRatio ?? settings.min_ratio != null;

/** The spec, with the limit that an empty field stands for. */
export function specOf(settings: Settings): SearchSpec {
  const spec = { ...settings, onRatio: undefined };
  return isOnRatio(settings)
    ? { ...spec, min_ratio: spec.min_ratio ?? USUAL_RATIO }
    : { ...spec, max_gap: spec.max_gap ?? USUAL_GAP };
}

export function LimitFields(props: SpecFields<Settings>) {
  const { spec, error, onChange } = props;
  const glossary = useGlossary();
  const problem = spec.roles.problem ?? "classification";
  const onRatio = isOnRatio(spec);
  const notions = glossary.terms
    .filter(({ kind, problems }) => kind === "notion" && problems.includes(problem))
    .map(({ id, title }) => ({ value: id, label: title }));
  if (problem === "classification") notions.splice(1, 0, { value: RATIO, label: "Impact ratio" });

  const pick = (picked: string) =>
    onChange(
      picked === RATIO
        ? { notion: "statistical_parity", onRatio: true, max_gap: null }
        : { notion: picked, onRatio: false, min_ratio: null },
    );

  return (
    <Section title="The limit" description={glossary.term(spec.notion ?? "")?.meaning}>
      <SimpleGrid minColWidth={200} autoFlow="auto-fit">
        <Select
          label="Notion"
          description="What should be equal across the groups."
          allowDeselect={false}
          data={notions}
          value={onRatio ? RATIO : spec.notion}
          error={fieldError(error, "notion")}
          onChange={(picked) => picked && pick(picked)}
        />
        <OptionFields
          {...props}
          paths={[onRatio ? "min_ratio" : "max_gap"]}
          automatic={String(onRatio ? USUAL_RATIO : USUAL_GAP)}
        />
        <Select
          label="Confidence"
          description="That the limit also holds on new rows."
          allowDeselect={false}
          data={CONFIDENCES}
          value={String(spec.confidence ?? "none")}
          onChange={(picked) => onChange({ confidence: Number(picked) || null })}
        />
      </SimpleGrid>
      <Text size="sm" c="dimmed">
        {spec.confidence
          ? "The search leaves a margin for chance, which costs some accuracy. With few rows, a tight limit cannot be promised."
          : "The limit is met on validation rows, and new rows can exceed it. Of candidates that are about equally good, the search prefers those with room to spare."}
      </Text>
    </Section>
  );
}

export function MeasureFields(props: SpecFields<Settings>) {
  const { spec, error, onChange } = props;
  // The costs' fields show while they are still to be filled in.
  const [asksCosts, askCosts] = useState(false);
  const byCost = asksCosts || (spec.false_approval_cost ?? spec.false_refusal_cost) != null;

  const pick = (picked: string) => {
    askCosts(picked === "cost");
    const measure = picked === "auc" ? picked : null;
    onChange({ measure, false_approval_cost: null, false_refusal_cost: null, max_loss: null });
  };

  return (
    <Section title="What makes a model better">
      <SimpleGrid minColWidth={240} autoFlow="auto-fit">
        {spec.roles.problem !== "regression" && (
          <Select
            label="Measure"
            description="Of the candidates within the limit, the best in this is chosen."
            allowDeselect={false}
            data={MEASURES}
            value={byCost ? "cost" : (spec.measure ?? "accuracy")}
            error={fieldError(error, "measure")}
            onChange={(picked) => picked && pick(picked)}
          />
        )}
        <OptionFields {...props} paths={["max_loss"]} automatic="None stated" />
      </SimpleGrid>
      {byCost && (
        <SimpleGrid minColWidth={240} autoFlow="auto-fit">
          <OptionFields {...props} paths={COSTS} automatic="" required />
        </SimpleGrid>
      )}
    </Section>
  );
}
