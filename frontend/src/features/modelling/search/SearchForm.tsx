import {
  Alert,
  Button,
  Grid,
  MultiSelect,
  Select,
  SimpleGrid,
  Stack,
  Switch,
  Text,
} from "@mantine/core";
import { Info } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import { useCatalog } from "@/api/catalog";
import { fieldError } from "@/api/errors";
import { useGlossary } from "@/api/glossary";
import { Facts } from "@/components/Facts";
import { NumberField } from "@/components/forms/NumberField";
import { roleFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { formatList, plural } from "@/lib/format";

import { type FormProps, rolesPath } from "../train/ModelledData";
import { Notices, PlanSummary } from "../train/PlanSummary";
import { StartPanel } from "../train/StartPanel";
import { useVocabulary } from "../wizard/api";
import { type SearchSpec, useSearchPlan, useStartSearch } from "./api";
import { LeftOut } from "./LeftOut";

const USUAL_LIMIT = 0.02;
const NEEDS_GROUP = "needs_group_at_decision";
const FIELDS = ["notion", "max_gap", "models", "budget", "test_share", "seed"];
const CONFIDENCES = [
  { value: "none", label: "None demanded" },
  ...[80, 90, 95, 99].map((percent) => ({ value: String(percent / 100), label: `${percent}%` })),
];

type Settings = Omit<SearchSpec, "max_gap"> & { max_gap?: number };

export function SearchForm({ datasetId, roles, intent }: FormProps) {
  const glossary = useGlossary();
  const problem = roles.problem ?? "classification";
  const learners = useCatalog().learners.filter(({ problems }) => problems.includes(problem));
  const concerns = useVocabulary().data?.concerns ?? [];
  const notions = glossary.terms.filter(
    ({ kind, problems }) => kind === "notion" && problems.includes(problem),
  );
  const [name, setName] = useState("");
  const [settings, setSettings] = useState<Settings>({
    roles,
    notion:
      intent.notion ??
      notions.find(({ goal }) => goal === intent.goals[0])?.id ??
      "statistical_parity",
    avoid: intent.avoid,
  });
  const spec = { ...settings, max_gap: settings.max_gap ?? USUAL_LIMIT };
  const plan = useSearchPlan({ dataset_id: datasetId, spec });
  const start = useStartSearch();
  const error = start.error ?? plan.error;
  const avoid = settings.avoid ?? [];
  const others = avoid.filter((id) => id !== NEEDS_GROUP);
  const avoidsGroup = avoid.includes(NEEDS_GROUP);

  const change = (changes: Partial<Settings>) => {
    start.reset();
    setSettings({ ...settings, ...changes });
  };
  const ruleOut = (ids: string[], group: boolean) =>
    change({ avoid: group ? [...ids, NEEDS_GROUP] : ids });
  const numberField = (field: "max_gap" | "budget" | "test_share" | "seed") => ({
    value: settings[field],
    error: fieldError(error, field),
    onChange: (value: number | undefined) => change({ [field]: value }),
  });

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        start.mutate({ dataset_id: datasetId, spec, name: name.trim() || null });
      }}
    >
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack>
            <Section title="The limit" description={glossary.term(settings.notion)?.meaning}>
              <SimpleGrid minColWidth={200} autoFlow="auto-fit">
                <Select
                  label="Notion"
                  description="What should be equal across the groups."
                  allowDeselect={false}
                  data={notions.map(({ id, title }) => ({ value: id, label: title }))}
                  value={settings.notion}
                  error={fieldError(error, "notion")}
                  onChange={(notion) => notion && change({ notion })}
                />
                <NumberField
                  label="Largest gap"
                  description="For rates, 0.02 is two percentage points."
                  placeholder={String(USUAL_LIMIT)}
                  {...numberField("max_gap")}
                />
                <Select
                  label="Confidence"
                  description="That the limit also holds on new rows."
                  allowDeselect={false}
                  data={CONFIDENCES}
                  value={String(settings.confidence ?? "none")}
                  onChange={(picked) => change({ confidence: Number(picked) || null })}
                />
              </SimpleGrid>
              <Text size="sm" c="dimmed">
                {settings.confidence
                  ? "The search leaves a margin for chance, which costs some accuracy. With few rows, a tight limit cannot be promised."
                  : "The limit is met on validation rows, and new rows can exceed it. Of candidates that are about equally accurate, the search prefers those with room to spare."}
              </Text>
            </Section>
            <Section title="What the model must respect">
              <Switch
                label="Decide without knowing a person's group"
                description="The law often demands this. It rules out thresholds by known group, and models that read the sensitive columns."
                checked={avoidsGroup}
                onChange={(event) => ruleOut(others, event.currentTarget.checked)}
              />
              {problem === "classification" && (
                <Switch
                  label="Approve as many people as the baseline"
                  description="For a fixed number of places or a fixed lending volume."
                  checked={settings.hold_approval_rate ?? false}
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
            </Section>
            <Section title="How far to look" description="An empty field keeps the default shown.">
              <MultiSelect
                label="Learners"
                description="The first, with its default parameters, is the baseline."
                placeholder={
                  settings.models?.length
                    ? undefined
                    : formatList(learners.map(({ title }) => title))
                }
                data={learners.map(({ id, title }) => ({ value: id, label: title }))}
                value={settings.models ?? []}
                error={fieldError(error, "models")}
                onChange={(models) => change({ models })}
              />
              <SimpleGrid minColWidth={200} autoFlow="auto-fit">
                <NumberField
                  label="Budget"
                  description="The most candidates to try, 4 to 200."
                  placeholder="24"
                  allowDecimal={false}
                  {...numberField("budget")}
                />
                <NumberField
                  label="Share of test rows"
                  description="From 0.05 to 0.5."
                  placeholder="0.2"
                  {...numberField("test_share")}
                />
                <NumberField
                  label="Seed"
                  description="The same seed gives the same search."
                  placeholder="0"
                  allowDecimal={false}
                  {...numberField("seed")}
                />
              </SimpleGrid>
            </Section>
            <Section
              title="Data and roles"
              actions={
                <Button component={Link} to={rolesPath(datasetId)} size="xs" variant="default">
                  Change the roles
                </Button>
              }
            >
              <Facts facts={roleFacts(roles)} />
              {plan.data && <Notices plan={plan.data} />}
            </Section>
          </Stack>
        </Grid.Col>
        <StartPanel
          title="What will be searched"
          action="Start the search"
          name={name}
          onName={setName}
          error={error}
          fields={FIELDS}
          ready={Boolean(plan.data)}
          pending={start.isPending}
        >
          {!plan.isError && <PlanSummary plan={plan.data} />}
          {!plan.isError && plan.data && (
            <>
              <Text size="sm">
                Up to <b>{plural(plan.data.spec.budget ?? 0, "candidate")}</b> from{" "}
                {plural(plan.data.spec.models?.length ?? 0, "learner")} and{" "}
                {plural(plan.data.methods.length, "method variant")}.
              </Text>
              <LeftOut options={plan.data.left_out} />
              {plan.data.notes.map((note) => (
                <Alert key={note} color="gray" icon={<Info size={18} />} py="xs">
                  {note}
                </Alert>
              ))}
            </>
          )}
        </StartPanel>
      </Grid>
    </form>
  );
}
