import { Checkbox, SimpleGrid, Stack, Text } from "@mantine/core";

import type { Column, Dataset } from "@/api/datasets";
import { Breakable } from "@/components/Breakable";
import { NameSelect } from "@/components/forms/NameSelect";
import { Section } from "@/components/Section";
import { formatCount } from "@/lib/format";
import { toggled } from "@/lib/toggled";
import { useRolesCheck } from "../api";
import { grouping } from "../roles/changes";
import { describingColumns, type RolesForm } from "../roles/form";
import { CutPoints } from "../roles/GroupsSection";
import { ShareBars } from "../ShareBars";
import { forColumn } from "./decided";

const SHOWN_GROUPS = 8;

interface Props {
  dataset: Dataset;
  form: RolesForm;
}

export function WhoseTreatment({ dataset, form }: Props) {
  const { columns, roles, set } = form;
  const free = describingColumns(form);
  const offered = columns.filter(
    (column) =>
      roles.sensitive.includes(column.name) ||
      (column.protected && !column.dates && free.includes(column.name)),
  );
  const toggle = (name: string) => set(grouping(roles, columns, toggled(roles.sensitive, name)));
  return (
    <Section
      title="3. Whose treatment should be compared?"
      description="Each ticked column is compared on its own."
    >
      <SimpleGrid minColWidth="min(100%, 280px)" spacing="xl">
        {offered.map((column) => (
          <Stack key={column.name} gap="xs" miw={0}>
            <Checkbox
              label={<Breakable text={column.name} />}
              fw={600}
              checked={roles.sensitive.includes(column.name)}
              onChange={() => toggle(column.name)}
            />
            {roles.sensitive.includes(column.name) && <Groups {...{ dataset, form, column }} />}
          </Stack>
        ))}
        <NameSelect
          label={offered.length ? "Another column" : "The column of groups"}
          placeholder="Choose a column"
          searchable
          data={free.filter((name) => !offered.some((column) => column.name === name))}
          // A chosen column moves up among the others, so the field starts afresh.
          key={offered.length}
          value={null}
          onChange={(name) => name && toggle(name)}
        />
      </SimpleGrid>
    </Section>
  );
}

function Groups({ dataset, form, column }: Props & { column: Column }) {
  const { effect, choices = [] } =
    useRolesCheck(dataset, forColumn(form.roles, column.name)).data ?? {};
  const all = choices.reduce((sum, { count }) => sum + count, 0);
  const groups = effect?.groups ?? choices.map((each) => ({ ...each, share: each.count / all }));
  return (
    <>
      <ShareBars
        label={`People by ${column.name}`}
        values={groups.slice(0, SHOWN_GROUPS)}
        withCounts
      />
      {groups.length > SHOWN_GROUPS && (
        <Text size="sm" c="dimmed">
          And {formatCount(groups.length - SHOWN_GROUPS)} more groups.
        </Text>
      )}
      {column.cuts.length > 0 && <CutPoints form={form} column={column} />}
    </>
  );
}
