import { Button, Group, Modal, MultiSelect, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { type Dataset, useDataset } from "@/api/datasets";
import { fieldError } from "@/api/errors";
import { Form } from "@/components/forms/Form";
import { FormError } from "@/components/forms/FormError";
import { NameSelect } from "@/components/forms/NameSelect";
import { excluding, valuesIn } from "@/lib/roles";
import { useDraft } from "@/lib/useDraft";
import { startAudit } from "./api";

interface Choice {
  /** By column, the name of its group. */
  groups: Record<string, string>;
  target?: string | null;
  favorable?: string[];
}

/** Such groups have no column of their own, so the Roles tab cannot form them. */
export function ProbabilitiesButton({ datasetId }: { datasetId: string }) {
  const dataset = useDataset(datasetId).data;
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="subtle" onClick={open}>
        Groups known only as probabilities
      </Button>
      <Modal opened={opened} onClose={close} title="Groups known only as probabilities" size="lg">
        {dataset && <ProbabilitiesForm dataset={dataset} />}
      </Modal>
    </>
  );
}

function ProbabilitiesForm({ dataset: { id, roles, columns } }: { dataset: Dataset }) {
  const navigate = useNavigate();
  const [draft, setDraft] = useDraft<Choice>("probabilities", id);
  const choice = draft ?? { groups: {} };
  const { groups, target = null, favorable = [] } = choice;
  const set = (changes: Partial<Choice>) => setDraft({ ...choice, ...changes });
  const chosen = Object.keys(groups);
  const grouping = { sensitive: chosen, cuts: {}, reference: [], unprivileged: null };
  const start = useMutation({
    mutationFn: () =>
      startAudit(id, {
        roles: { ...(roles ?? { target, favorable }), ...grouping, rules: undefined },
        group_probability: chosen.map((column) => `${groups[column]?.trim() || column}=${column}`),
      }),
    onSuccess: (audit) => navigate({ search: `audit=${audit}` }),
  });
  const names = columns.map(({ name }) => name);
  return (
    <Form onSubmit={start.mutate}>
      <Stack>
        <MultiSelect
          label="Columns of probabilities"
          description="One for each group, such as those estimated from surname and place."
          searchable
          data={columns.filter(({ kind }) => kind === "numeric").map(({ name }) => name)}
          value={chosen}
          onChange={(picked) =>
            set({ groups: Object.fromEntries(picked.map((name) => [name, groups[name] ?? ""])) })
          }
          error={fieldError(start.error, "group_probability")}
        />
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {chosen.map((column) => (
            <TextInput
              key={column}
              label={`Group of ${column}`}
              placeholder={column}
              value={groups[column]}
              onChange={({ target }) => set({ groups: { ...groups, [column]: target.value } })}
            />
          ))}
        </SimpleGrid>
        {!roles && (
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <NameSelect
              label="Outcome or decision"
              searchable
              data={excluding(names, chosen)}
              value={target}
              onChange={(name) => set({ target: name, favorable: [] })}
              error={fieldError(start.error, "target")}
            />
            <MultiSelect
              label="Favorable values"
              searchable
              data={valuesIn(columns, target ? [target] : [])}
              value={favorable}
              onChange={(values) => set({ favorable: values })}
              error={fieldError(start.error, "favorable")}
            />
          </SimpleGrid>
        )}
        <FormError
          error={start.error}
          fields={["group_probability", ...(roles ? [] : ["target", "favorable"])]}
        />
        <Group justify="flex-end">
          <Button type="submit" disabled={!chosen.length} loading={start.isPending}>
            Audit
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}
