import { Box, Button, Loader, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { ArrowRight } from "lucide-react";
import { useNavigate } from "react-router";

import { type Dataset, type Roles, useDataset, useSaveRoles } from "@/api/datasets";
import { ApiError, fieldError } from "@/api/errors";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { SideBySide } from "@/components/SideBySide";
import { Loaded } from "@/components/states";
import { usePathParam } from "@/lib/routing";
import { useEdits } from "@/lib/useEdits";
import { rolesDraft, useRolesCheck, useSuggestRoles } from "../api";
import { ColumnsSection } from "./ColumnsSection";
import type { RolesForm } from "./form";
import { GroupsSection } from "./GroupsSection";
import { answersTo, type Offer } from "./offers";
import { OutcomeSection } from "./OutcomeSection";
import { Remark } from "./Remark";
import { RolesEffect } from "./RolesEffect";
import { ROW_FIELDS, RowsSection } from "./RowsSection";

const NO_ROLES: Roles = { sensitive: [] };
const TYPING_PAUSE_MS = 200;
// prettier-ignore
const FIELDS: (keyof Roles)[] = [
  "target", "favorable", "decision", "favorable_decision", "score", "favorable_score", "sensitive",
  "cuts", "unprivileged", "reference", "static", "changeable", "legitimate", "ignore",
  "categorical", "keep", "missing", ...ROW_FIELDS,
];

export default function RolesTab() {
  return (
    <Loaded query={useDataset(usePathParam("datasetId"))}>
      {(dataset) => <Editor key={dataset.id} dataset={dataset} />}
    </Loaded>
  );
}

function Editor({ dataset }: { dataset: Dataset }) {
  const navigate = useNavigate();
  const edits = useEdits(dataset.roles ?? NO_ROLES, ...rolesDraft(dataset));
  const roles = edits.value;
  const written = JSON.stringify(roles);
  const [settled] = useDebouncedValue(written, TYPING_PAUSE_MS);
  const check = useRolesCheck(dataset, JSON.parse(settled) as Roles);
  const save = useSaveRoles(dataset.id);
  const suggest = useSuggestRoles(dataset.id);

  const checking = settled !== written || check.isFetching;
  const { fault, effect, choices = [] } = check.data ?? {};
  // A question is answered where it is asked, and marks no field.
  const question = fault?.column ? fault : null;
  const refusal =
    save.error ??
    (fault && !question && !checking && new ApiError(fault.message, 400, fault.field));
  const form: RolesForm = {
    columns: dataset.columns,
    roles,
    set: (change) => {
      save.reset();
      edits.edit(change);
    },
    errorOf: (field) => fieldError(refusal, field),
  };
  const accept = ({ change }: Offer) => form.set(change);
  const saveAndOpen = (path: string) =>
    save.mutate(
      { base: edits.base.sensitive.length ? edits.base : null, roles },
      {
        onError: edits.onError,
        onSuccess: () => {
          edits.discard();
          void navigate(path);
        },
      },
    );
  const blocked = checking || !effect || save.isPending;

  return (
    <SideBySide first={8}>
      <Stack>
        <OutcomeSection form={form} />
        <GroupsSection form={form} choices={choices} />
        <RowsSection form={form} effect={effect} />
        <ColumnsSection form={form} notices={effect?.notices ?? []} />
      </Stack>
      <Box pos="sticky" top={76}>
        <Section
          title="What these roles give"
          actions={checking && <Loader size="xs" data-loading-state />}
        >
          {effect ? (
            <RolesEffect effect={effect} roles={roles} onAccept={accept} />
          ) : question ? (
            <Remark
              tone="question"
              message={question.message}
              offers={answersTo(question, roles)}
              onAccept={accept}
            />
          ) : (
            <Text size="sm" c="dimmed">
              {fault
                ? "Settle the marked field to see the rows and groups."
                : "Choose an outcome and a sensitive column to see the rows and groups."}
            </Text>
          )}
          <FormError error={check.error ?? suggest.error ?? refusal} fields={FIELDS} />
          <Stack gap="xs">
            {!dataset.roles && (
              <Button
                variant="light"
                loading={suggest.isPending}
                onClick={() =>
                  suggest.mutate(roles, { onSuccess: (found) => form.set(found.roles) })
                }
              >
                Suggest the empty roles
              </Button>
            )}
            {edits.edited && dataset.roles && (
              <Text size="sm" fw={500}>
                Not saved yet: analyses use the saved roles.
              </Text>
            )}
            <Button
              disabled={blocked}
              rightSection={<ArrowRight size={16} />}
              onClick={() => saveAndOpen(`/data/${dataset.id}/audit`)}
            >
              Save and audit
            </Button>
            <Button
              variant="default"
              disabled={blocked || !roles.target}
              onClick={() => saveAndOpen(`/modelling?dataset=${dataset.id}`)}
            >
              Save and build a model
            </Button>
            {edits.edited && dataset.roles && (
              <Button variant="subtle" onClick={edits.discard}>
                Discard unsaved changes
              </Button>
            )}
          </Stack>
        </Section>
      </Box>
    </SideBySide>
  );
}
