import { Alert, MultiSelect, SimpleGrid, Switch, Text } from "@mantine/core";
import { Info } from "lucide-react";

import { useVocabulary } from "@/api/advice";
import { asChoice, useCatalog } from "@/api/catalog";
import { api, unwrap } from "@/api/client";
import { fieldError } from "@/api/errors";
import { useGlossary } from "@/api/glossary";
import { OptionFields } from "@/components/forms/OptionFields";
import { RoleFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { EXISTING_FIELDS, ExistingFields } from "@/components/training/ExistingFields";
import { ChangeRolesButton, JobForm } from "@/components/training/JobForm";
import { type FormProps, ModelledData } from "@/components/training/ModelledData";
import { MonotoneFields } from "@/components/training/MonotoneFields";
import { Notices } from "@/components/training/Notices";
import { SPLIT_FIELDS, SplitFields } from "@/components/training/SplitFields";
import { useJobForm } from "@/components/training/useJobForm";
import { plural } from "@/lib/format";
import type { Search } from "./api";
import { GOAL_FIELDS, LimitFields, MeasureFields, type Settings, specOf } from "./GoalFields";
import { LeftOut } from "./LeftOut";

export default function NewSearchPage() {
  return (
    <ModelledData
      title="Search for the best model"
      description="Name the largest gap that you accept. The search tries learners, methods and their strengths, and gives you the best model that stays within it."
      form={SearchForm}
    />
  );
}

const NEEDS_GROUP = "needs_group_at_decision";
const RULES_ONLY = { value: "existing", label: "None: only rules on the existing process" };
const NUMBERS = ["seed", "budget"];
const FIELDS = [
  "models",
  ...GOAL_FIELDS,
  ...NUMBERS,
  "monotone",
  ...SPLIT_FIELDS,
  ...EXISTING_FIELDS,
];

function SearchForm(props: FormProps) {
  const { datasetId, roles, intent } = props;
  const glossary = useGlossary();
  const problem = roles.problem ?? "classification";
  const learners = useCatalog().learners.filter(({ problems }) => problems.includes(problem));
  const concerns = useVocabulary().data?.concerns ?? [];
  const notions = glossary.terms.filter(
    ({ kind, problems }) => kind === "notion" && problems.includes(problem),
  );
  const initial: Settings = {
    roles,
    notion:
      intent.notion ??
      notions.find(({ goal }) => goal === intent.goals[0])?.id ??
      "statistical_parity",
    avoid: intent.avoid,
  };
  const form = useJobForm("search", props, initial, {
    planned: specOf,
    plan: (body) => unwrap(api.POST("/api/searches/plan", { body })),
    start: async (request) => {
      const body = { ...request, spec: specOf(request.spec) };
      return `/searches/${(await unwrap(api.POST("/api/searches", { body }))).analysis_id}`;
    },
  });
  const { spec: settings, plan, error, shared, change } = form;
  const hasExisting = Boolean(settings.roles.decision ?? settings.roles.score);
  const avoid = settings.avoid ?? [];
  const others = avoid.filter((id) => id !== NEEDS_GROUP);
  const avoidsGroup = avoid.includes(NEEDS_GROUP);

  const ruleOut = (ids: string[], group: boolean) =>
    change({ avoid: group ? [...ids, NEEDS_GROUP] : ids });

  return (
    <JobForm
      form={form}
      title="What will be searched"
      action="Start the search"
      summary={plan.data && <Scope plan={plan.data} />}
      fields={FIELDS}
    >
      <LimitFields {...shared} />
      <MeasureFields {...shared} />
      <Section title="What the model must respect">
        <Switch
          label="Decide without knowing a person's group"
          description="The law often demands this. It rules out methods that read or guess the group, and models that read the sensitive columns."
          checked={avoidsGroup}
          onChange={(event) => ruleOut(others, event.currentTarget.checked)}
        />
        {problem === "classification" && (
          <Switch
            label={`Approve as many people as the ${hasExisting ? "existing process" : "baseline"}`}
            description="For a fixed number of places or a fixed lending volume."
            checked={settings.hold_approval_rate ?? hasExisting}
            onChange={(event) => change({ hold_approval_rate: event.currentTarget.checked })}
          />
        )}
        <MultiSelect
          label="Other drawbacks to rule out"
          placeholder={others.length ? undefined : "None"}
          data={concerns
            .filter(({ id }) => id !== NEEDS_GROUP)
            .map(({ id, title }) => ({ value: id, label: title }))}
          value={others}
          onChange={(ids) => ruleOut(ids, avoidsGroup)}
        />
        <MonotoneFields {...shared} features={plan.data?.features} />
      </Section>
      <Section title="How far to look" description="An empty field keeps the default shown.">
        <MultiSelect
          label="Learners"
          description="The first, with its default parameters, is the baseline."
          placeholder={
            settings.models?.length
              ? undefined
              : `All ${learners.length}, starting with ${learners[0]?.title}`
          }
          data={[...learners.map(asChoice), ...(hasExisting ? [RULES_ONLY] : [])]}
          value={settings.models ?? []}
          error={fieldError(error, "models")}
          onChange={(models) => change({ models })}
        />
        <SimpleGrid minColWidth={200} autoFlow="auto-fit">
          <OptionFields {...shared} paths={NUMBERS} />
        </SimpleGrid>
      </Section>
      <ExistingFields {...shared} />
      <Section title="Split">
        <SplitFields {...shared} />
      </Section>
      <Section title="Data and roles" actions={<ChangeRolesButton datasetId={datasetId} />}>
        <RoleFacts roles={settings.roles} />
        {plan.data && <Notices plan={plan.data} onLeaveOut={form.leaveOut} />}
      </Section>
    </JobForm>
  );
}

function Scope({ plan: { spec, methods, left_out, notes } }: { plan: Search["plan"] }) {
  return (
    <>
      <Text size="sm">
        Up to <b>{plural(spec.budget ?? 0, "candidate")}</b> from{" "}
        {plural(spec.models?.length ?? 0, "learner")} and {plural(methods.length, "method variant")}
        .
      </Text>
      <LeftOut options={left_out} />
      {notes.map((note) => (
        <Alert key={note} color="gray" icon={<Info size={18} />} py="xs">
          {note}
        </Alert>
      ))}
    </>
  );
}
