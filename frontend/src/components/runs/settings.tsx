/** The settings of an experiment and of a mitigation, in words. */

import { Text } from "@mantine/core";

import { useCatalog } from "@/api/catalog";
import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { capitalize, formatList, formatPercent, formatShort, humanize } from "@/lib/format";
import { stageLabel } from "@/lib/knowledge";

import { type Fact, Facts } from "../Facts";
import { type JsonSchema, schemaFields, settingText } from "../forms/schemaFields";
import type { ExperimentSpec } from "./runs";

/** A name with spaces is in words already, and may hold a group's name, which must stay as it is. */
const settingName = (name: string) => (name.includes(" ") ? capitalize(name) : humanize(name));

function parameterFacts(schema: JsonSchema | undefined, values: object = {}): Fact[] {
  const labels = new Map(schemaFields(schema ?? {}).map(({ name, label }) => [name, label]));
  return Object.entries(values).map(([name, value]) => [
    labels.get(name) ?? settingName(name),
    settingText(value),
  ]);
}

export function roleFacts(roles: Schemas["Roles"]): Fact[] {
  const sensitive = roles.sensitive.map((column) => {
    const cuts = roles.cuts?.[column];
    return cuts?.length ? `${column} (cut at ${formatList(cuts.map(String))})` : column;
  });
  const facts: [string, string | null | undefined][] = [
    ["Problem", humanize(roles.problem ?? "classification")],
    ["Outcome", roles.target],
    ["Favorable value", formatList(roles.favorable ?? [])],
    ["Existing decisions", roles.decision],
    ["Existing scores", roles.score],
    ["Groups by", formatList(sensitive)],
    ["Unprivileged group", roles.unprivileged],
    ["Left out", formatList(roles.ignore ?? [])],
  ];
  return facts.filter(([, value]) => value);
}

export function ExperimentSettings({ spec }: { spec: ExperimentSpec }) {
  const glossary = useGlossary();
  const learner = useCatalog().learners.find(({ id }) => id === spec.model);
  const cutoff: Fact[] =
    spec.roles.problem === "regression" ? [] : [["Cutoff", settingText(spec.cutoff)]];
  return (
    <Facts
      facts={[
        ...roleFacts(spec.roles),
        ["Reads sensitive columns", settingText(Boolean(spec.roles.use_sensitive))],
        ["Fairness goals", formatList((spec.goals ?? []).map(glossary.title)) || "None chosen"],
        ["Test rows", formatPercent(spec.test_share ?? 0)],
        ["Seed", String(spec.seed)],
        ...cutoff,
        [
          "Tolerances",
          `Gap ${formatShort(spec.tolerances?.gap ?? 0)}, ratio ${formatShort(spec.tolerances?.ratio ?? 0)}`,
        ],
        ["Learner", learner?.title ?? humanize(spec.model ?? "")],
        ...parameterFacts(learner?.parameters, spec.parameters),
      ]}
    />
  );
}

/** What was asked of a method, and what it chose for itself. */
export function useStepFacts() {
  const glossary = useGlossary();
  const { methods } = useCatalog();
  return (step: Schemas["AppliedStep"]): Fact[] => {
    const schema = methods.find(({ id }) => id === step.method)?.parameters;
    const asked = Object.entries(step.parameters).filter(
      ([name, value]) => value !== null || !(name in step.chosen),
    );
    return [
      ["Stage", stageLabel(step.stage)],
      ["Aims at", glossary.title(step.notion)],
      ...parameterFacts(schema, Object.fromEntries(asked)),
      ...parameterFacts(schema, step.chosen).map(([label, value]): Fact => [
        `${label} (chosen by the method)`,
        value,
      ]),
    ];
  };
}

/** What was asked of it in one line, for a table. */
export function StepLine({ step }: { step: Schemas["AppliedStep"] }) {
  const facts = useStepFacts()({ ...step, chosen: {} });
  return (
    <Text size="xs" c="dimmed" maw={560}>
      {facts.map(([label, value]) => `${label}: ${String(value)}`).join(" · ")}
    </Text>
  );
}
