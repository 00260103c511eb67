import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { readIntent } from "@/api/advice";
import type { Schemas } from "@/api/client";
import { sameRoles, useDataset } from "@/api/datasets";
import { leaveDraft, useDraft } from "@/lib/useDraft";
import type { FormProps } from "./ModelledData";

type Roles = Schemas["Roles"];

interface Draft<Spec> {
  name: string;
  spec: Spec;
  /** The data set's roles when the draft was written. */
  storedRoles: Roles;
}

interface JobRequest<Spec> {
  dataset_id: string;
  name: string | null;
  spec: Spec;
}

interface Calls<Spec, Plan> {
  /** Answers with the address of the job's page. */
  start: (request: JobRequest<Spec>) => Promise<string>;
  plan: (request: Omit<JobRequest<Spec>, "name">) => Promise<Plan>;
  /** What the plan is asked about, where that is not the spec as it stands. */
  planned?: (spec: Spec) => Spec;
}

const TYPING_PAUSE_MS = 400;

/**
 * The state of a form that starts a job. The settings are kept until they are sent, and their plan
 * says what they mean for the data as the user edits them.
 */
export function useJobForm<Spec extends { roles: Roles }, Plan>(
  kind: string,
  { datasetId, roles, intent }: FormProps,
  initial: Spec,
  calls: Calls<Spec, Plan>,
) {
  const navigate = useNavigate();
  const [draft, setDraft] = useDraft<Draft<Spec>>(kind, datasetId, roles.problem, intent);
  const {
    name,
    spec: drafted,
    storedRoles,
  } = draft ?? { name: "", spec: initial, storedRoles: roles };
  // Roles that were saved since then outrank the draft's.
  const spec = sameRoles(storedRoles, roles) ? drafted : { ...drafted, roles };
  const starting = useMutation({
    mutationFn: () => calls.start({ dataset_id: datasetId, name: name.trim() || null, spec }),
    onSuccess: async (path) => {
      await navigate(path);
      setDraft(null);
    },
  });
  const asked = JSON.stringify({ dataset_id: datasetId, spec: calls.planned?.(spec) ?? spec });
  const [settled] = useDebouncedValue(asked, TYPING_PAUSE_MS);
  const plan = useQuery({
    queryKey: ["plan", kind, settled],
    queryFn: () => calls.plan(JSON.parse(settled) as JobRequest<Spec>),
    placeholderData: keepPreviousData,
  });
  const error = starting.error ?? plan.error;
  const change = (changes: Partial<Spec>, newName = name) => {
    starting.reset();
    setDraft({ name: newName, spec: { ...spec, ...changes }, storedRoles: roles });
  };
  const changeRoles = (changes: Partial<Roles>) =>
    change({ ...spec, roles: { ...spec.roles, ...changes } });
  return {
    name,
    spec,
    plan,
    starting,
    error,
    /** The props that every group of fields takes. */
    shared: { kind, datasetId, spec, error, onChange: change },
    change,
    changeRoles,
    rename: (newName: string) => change({}, newName),
    leaveOut: (column: string) => changeRoles({ ignore: [...(spec.roles.ignore ?? []), column] }),
    /** Null while nothing has been changed. */
    discard: draft && (() => setDraft(null)),
  };
}

/** A function that fills a kind's form, as it opens without goals, with an earlier job's settings. */
export function useSettingsAgain(kind: string, datasetId: string, spec: { roles: Roles }) {
  const storedRoles = useDataset(datasetId).data?.roles ?? spec.roles;
  const subject = [kind, datasetId, spec.roles.problem, readIntent(new URLSearchParams())];
  return () => leaveDraft(subject, { name: "", spec, storedRoles } satisfies Draft<unknown>);
}

/** What the parts around the fields need, whatever the kind of job. */
export type JobFormState = Omit<
  ReturnType<typeof useJobForm<{ roles: Roles }, Schemas["ExperimentPlan"]>>,
  "change" | "shared"
>;
