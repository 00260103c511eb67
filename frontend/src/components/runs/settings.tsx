/** The settings of an analysis and of a mitigation, in words. */

import { Text } from "@mantine/core";

import { useCatalog, useOptions } from "@/api/catalog";
import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { capitalize, humanize } from "@/lib/format";
import { stageLabel } from "@/lib/knowledge";

import { type Fact, Facts } from "../Facts";
import { valueAt } from "../forms/paths";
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

type Option = Schemas["OptionEntry"];

function useOptionFacts() {
  const glossary = useGlossary();
  const { learners } = useCatalog();
  const titleOf = (id: string) =>
    learners.find((learner) => learner.id === id)?.title ??
    glossary.term(id)?.title ??
    humanize(id);

  const spell = (value: unknown, option: Option): string => {
    if (value == null || value === false) return "";
    if (value === true) return "Yes";
    if (Array.isArray(value)) return value.map((item) => spell(item, option)).join(", ");
    if (typeof value === "object") {
      const parts = Object.entries(value).map(([name, item]) => `${name}: ${spell(item, option)}`);
      return parts.join("; ");
    }
    return option.holds_ids ? titleOf(String(value)) : String(value);
  };
  return (options: Option[], spec: object): Fact[] =>
    options.flatMap((option): Fact[] => {
      const text = spell(valueAt(spec, option.path), option) || capitalize(option.unset ?? "");
      return text ? [[option.title, text]] : [];
    });
}

interface RoleProps {
  roles: Schemas["Roles"];
  more?: Fact[];
}

/** What the columns mean. What a model reads is left to the settings of whatever trains one. */
export function RoleFacts({ roles, more = [] }: RoleProps) {
  const options = useOptions("audit").filter(
    ({ path }) => path.startsWith("roles.") && path !== "roles.use_sensitive",
  );
  return <Facts facts={[...useOptionFacts()(options, { roles }), ...more]} />;
}

interface SettingsProps {
  kind: string;
  spec: object;
  more?: Fact[];
}

/** Every option that is set, under the title that the server gives it. */
export function Settings({ kind, spec, more = [] }: SettingsProps) {
  const named = valueAt(spec, "test_from") || Object.keys(valueAt(spec, "test") ?? {}).length;
  const options = useOptions(kind).filter(({ path }) => !named || path !== "test_share");
  return <Facts facts={[...useOptionFacts()(options, spec), ...more]} />;
}

export function ExperimentSettings({ spec }: { spec: ExperimentSpec }) {
  const learner = useCatalog().learners.find(({ id }) => id === spec.model);
  const more = parameterFacts(learner?.parameters, spec.parameters);
  return <Settings kind="experiment" spec={spec} more={more} />;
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
