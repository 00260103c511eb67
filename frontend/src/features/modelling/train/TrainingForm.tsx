import { Select, SimpleGrid, Switch } from "@mantine/core";

import { useCatalog } from "@/api/catalog";
import { api, unwrap } from "@/api/client";
import { fieldError } from "@/api/errors";
import { useGlossary } from "@/api/glossary";
import { Facts } from "@/components/Facts";
import { NumberField } from "@/components/forms/NumberField";
import { schemaFields } from "@/components/forms/schemaFields";
import { SchemaForm } from "@/components/forms/SchemaForm";
import type { ExperimentSpec } from "@/components/runs/runs";
import { roleFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { formatList } from "@/lib/format";
import { ChangeRolesButton, JobForm } from "./JobForm";
import type { FormProps } from "./ModelledData";
import { Notices } from "./Notices";
import { useJobForm } from "./useJobForm";
import { usePlan } from "./usePlan";

const SPLIT_FIELDS = ["test_share", "seed", "cutoff", "tolerances.gap", "tolerances.ratio"];

export function TrainingForm(props: FormProps) {
  const {
    datasetId,
    roles,
    intent: { goals, avoid, notion },
  } = props;
  const glossary = useGlossary();
  const learners = useCatalog().learners.filter(({ problems }) =>
    problems.includes(roles.problem ?? "classification"),
  );
  const initial: ExperimentSpec = { roles, model: learners[0]?.id, goals, avoid, notion };
  const form = useJobForm("experiment", props, initial, async (body) => {
    const { id } = await unwrap(api.POST("/api/experiments", { body }));
    return `/experiments/${id}`;
  });
  const { spec: settings, change, changeRoles } = form;
  const plan = usePlan("experiment", { dataset_id: datasetId, spec: settings }, (body) =>
    unwrap(api.POST("/api/experiments/plan", { body })),
  );
  const error = form.starting.error ?? plan.error;
  const learner = learners.find(({ id }) => id === settings.model);
  const parameterFields = schemaFields(learner?.parameters ?? {}).map(
    (field) => `parameters.${field.name}`,
  );

  return (
    <JobForm
      form={form}
      plan={plan}
      title="What will be trained"
      action="Train the baseline"
      fields={[...SPLIT_FIELDS, ...parameterFields]}
    >
      <Section
        title="Data and roles"
        description="Carried over from Data Analysis."
        actions={<ChangeRolesButton datasetId={datasetId} />}
      >
        <Facts
          facts={[
            ...roleFacts(settings.roles),
            ["Fairness goals", formatList(goals.map(glossary.title)) || "None chosen"],
          ]}
        />
        {plan.data && <Notices plan={plan.data} onLeaveOut={form.leaveOut} />}
        <Switch
          label={`Let the model read ${formatList(roles.sensitive)}`}
          description="The law often forbids this. Other columns can still stand in for a sensitive one, so leaving it out does not remove a disparity."
          checked={settings.roles.use_sensitive ?? false}
          onChange={(event) => changeRoles({ use_sensitive: event.currentTarget.checked })}
        />
      </Section>
      <Section title="Learner" description="An empty field keeps the default shown in it.">
        <Select
          label="Model"
          maw={420}
          allowDeselect={false}
          data={learners.map(({ id, title }) => ({ value: id, label: title }))}
          value={settings.model}
          onChange={(model) => model && change({ model, parameters: {} })}
        />
        <SchemaForm
          schema={learner?.parameters ?? {}}
          values={settings.parameters ?? {}}
          error={error}
          onChange={(parameters) => change({ parameters })}
        />
      </Section>
      <Section
        title="Split and judging"
        description="The split is shuffled and keeps each group's outcomes in proportion. Nothing is fitted on the test rows."
      >
        <SplitFields settings={settings} error={error} onChange={change} />
      </Section>
    </JobForm>
  );
}

interface SplitProps {
  settings: ExperimentSpec;
  error: unknown;
  onChange: (changes: Partial<ExperimentSpec>) => void;
}

function SplitFields({ settings, error, onChange }: SplitProps) {
  const { tolerances } = settings;
  const { defaults } = useCatalog();
  return (
    <SimpleGrid minColWidth={200} verticalSpacing="sm">
      <NumberField
        label="Share of test rows"
        description="From 0.05 to 0.5."
        placeholder={String(defaults.test_share)}
        value={settings.test_share}
        error={fieldError(error, "test_share")}
        onChange={(test_share) => onChange({ test_share })}
      />
      <NumberField
        label="Seed"
        description="The same seed gives the same split and model."
        placeholder={String(defaults.seed)}
        allowDecimal={false}
        value={settings.seed}
        error={fieldError(error, "seed")}
        onChange={(seed) => onChange({ seed })}
      />
      {settings.roles.problem !== "regression" && (
        <NumberField
          label="Decision cutoff"
          description="The lowest favorable score. Automatic is 0.5, unless almost nobody would then get the rarer outcome."
          placeholder="Automatic"
          value={settings.cutoff ?? undefined}
          error={fieldError(error, "cutoff")}
          onChange={(cutoff) => onChange({ cutoff })}
        />
      )}
      <NumberField
        label="Tolerated gap"
        description="The largest accepted difference between groups."
        placeholder={String(defaults.tolerances.gap)}
        value={tolerances?.gap}
        error={fieldError(error, "tolerances.gap")}
        onChange={(gap) => onChange({ tolerances: { ...tolerances, gap } })}
      />
      <NumberField
        label="Tolerated ratio"
        description="The lowest accepted ratio between groups."
        placeholder={String(defaults.tolerances.ratio)}
        value={tolerances?.ratio}
        error={fieldError(error, "tolerances.ratio")}
        onChange={(ratio) => onChange({ tolerances: { ...tolerances, ratio } })}
      />
    </SimpleGrid>
  );
}
