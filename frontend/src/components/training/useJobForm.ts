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

/**
 * The state of a form that starts a job. `start` answers with the address of the job's page.
 * The settings are kept until they are sent.
 */
export function useJobForm<Spec extends { roles: Roles }>(
  kind: string,
  { datasetId, roles, intent }: FormProps,
  initial: Spec,
  start: (request: JobRequest<Spec>) => Promise<string>,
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
    mutationFn: () => start({ dataset_id: datasetId, name: name.trim() || null, spec }),
    onSuccess: async (path) => {
      await navigate(path);
      setDraft(null);
    },
  });
  const change = (changes: Partial<Spec>, newName = name) => {
    starting.reset();
    setDraft({ name: newName, spec: { ...spec, ...changes }, storedRoles: roles });
  };
  const changeRoles = (changes: Partial<Roles>) =>
    change({ ...spec, roles: { ...spec.roles, ...changes } });
  return {
    name,
    spec,
    starting,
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

export type JobFormState = Pick<
  ReturnType<typeof useJobForm>,
  "name" | "rename" | "starting" | "discard"
>;

const TYPING_PAUSE_MS = 400;

/** What the settings mean for the data, checked as the user edits them. */
export function usePlan<Request, Plan>(
  kind: string,
  request: Request,
  ask: (body: Request) => Promise<Plan>,
) {
  const [settled] = useDebouncedValue(JSON.stringify(request), TYPING_PAUSE_MS);
  return useQuery({
    queryKey: ["plan", kind, settled],
    queryFn: () => ask(JSON.parse(settled) as Request),
    placeholderData: keepPreviousData,
  });
}
