import { Select, SimpleGrid, Switch } from "@mantine/core";

import { asChoice, useCatalog } from "@/api/catalog";
import { api, unwrap } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { OptionFields } from "@/components/forms/OptionFields";
import { schemaFields } from "@/components/forms/schemaFields";
import { SchemaForm } from "@/components/forms/SchemaForm";
import type { ExperimentSpec } from "@/components/runs/runs";
import { RoleFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { EXISTING_FIELDS, ExistingFields } from "@/components/training/ExistingFields";
import { ChangeRolesButton, JobForm } from "@/components/training/JobForm";
import { type FormProps, ModelledData } from "@/components/training/ModelledData";
import { MonotoneFields } from "@/components/training/MonotoneFields";
import { Notices } from "@/components/training/Notices";
import { SPLIT_FIELDS, SplitFields } from "@/components/training/SplitFields";
import { useJobForm } from "@/components/training/useJobForm";
import { formatList } from "@/lib/format";

export default function TrainPage() {
  return (
    <ModelledData
      title="Train a baseline"
      description="A model without any mitigation. Every method that you try next is measured against it, on the same test rows."
      form={TrainingForm}
    />
  );
}

const NUMBERS = ["seed", "cutoff", "tolerances.gap", "tolerances.ratio"];
const EXISTING = { value: "existing", label: "The existing process, to post-process" };

function TrainingForm(props: FormProps) {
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
  const form = useJobForm("experiment", props, initial, {
    plan: (body) => unwrap(api.POST("/api/experiments/plan", { body })),
    start: async (body) =>
      `/experiments/${(await unwrap(api.POST("/api/experiments", { body }))).id}`,
  });
  const { spec: settings, plan, error, shared, change, changeRoles } = form;
  const learner = learners.find(({ id }) => id === settings.model);
  const numbers = NUMBERS.filter(
    (path) => path !== "cutoff" || (learner && roles.problem !== "regression"),
  );
  const existing = settings.roles.score || settings.roles.decision ? [EXISTING] : [];
  const untrained = { cutoff: null, avoid: [...new Set([...avoid, "needs_retraining"])] };
  const parameterFields = schemaFields(learner?.parameters ?? {}).map(
    (field) => `parameters.${field.name}`,
  );

  return (
    <JobForm
      form={form}
      title="What will be trained"
      action="Train the baseline"
      fields={[...NUMBERS, "monotone", ...SPLIT_FIELDS, ...EXISTING_FIELDS, ...parameterFields]}
    >
      <Section
        title="Data and roles"
        description="Carried over from Data Analysis."
        actions={<ChangeRolesButton datasetId={datasetId} />}
      >
        <RoleFacts
          roles={settings.roles}
          more={[["Fairness goals", formatList(goals.map(glossary.title)) || "None chosen"]]}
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
          data={[...learners.map(asChoice), ...existing]}
          value={settings.model}
          onChange={(model) =>
            model &&
            change({ model, parameters: {}, avoid, ...(model === EXISTING.value && untrained) })
          }
        />
        <SchemaForm
          schema={learner?.parameters ?? {}}
          values={settings.parameters ?? {}}
          error={error}
          onChange={(parameters) => change({ parameters })}
        />
        <MonotoneFields {...shared} features={plan.data?.features} />
      </Section>
      <ExistingFields {...shared} />
      <Section title="Split and judging">
        <SplitFields {...shared} />
        <SimpleGrid minColWidth={200} verticalSpacing="sm">
          <OptionFields {...shared} paths={numbers} />
        </SimpleGrid>
      </Section>
    </JobForm>
  );
}
