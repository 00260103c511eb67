import { MultiSelect, Select, SimpleGrid, TagsInput } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { Section } from "@/components/Section";
import { formatShort, plural } from "@/lib/format";

import { describingColumns, type RolesForm } from "./form";

interface Props {
  form: RolesForm;
  choices: Schemas["ValueCount"][];
}

export function GroupsSection({ form, choices }: Props) {
  const { columns, roles, set, errorOf } = form;
  const cuts = roles.cuts ?? {};
  const cuttable = columns.filter(
    ({ name, numbers }) => roles.sensitive.includes(name) && (numbers || name in cuts),
  );
  const setSensitive = (sensitive: string[]) =>
    set({
      sensitive,
      cuts: Object.fromEntries(Object.entries(cuts).filter(([name]) => sensitive.includes(name))),
      unprivileged: null,
    });
  const setCuts = (name: string, texts: string[]) => {
    const points = [...new Set(texts.map(Number).filter(Number.isFinite))].sort((a, b) => a - b);
    set({ cuts: { ...cuts, [name]: points }, unprivileged: null });
  };
  const groups = choices.map(({ value, count }) => ({
    value,
    label: `${value} (${plural(count, "row")})`,
  }));
  if (roles.unprivileged && !choices.some(({ value }) => value === roles.unprivileged)) {
    groups.push({ value: roles.unprivileged, label: roles.unprivileged });
  }

  return (
    <Section title="Groups" description="Whose treatment is compared.">
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <MultiSelect
          label="Sensitive columns"
          description="Such as sex, ethnicity or age. Several are crossed."
          placeholder={roles.sensitive.length ? undefined : "Choose one or more"}
          searchable
          data={describingColumns(form)}
          value={roles.sensitive}
          onChange={setSensitive}
          error={errorOf("sensitive") ?? (cuttable.length ? undefined : errorOf("cuts"))}
        />
        <Select
          label="Unprivileged group"
          description="It is compared with all other known values together."
          placeholder="None: compare every group"
          searchable
          clearable
          disabled={groups.length === 0}
          data={groups}
          value={roles.unprivileged ?? null}
          onChange={(unprivileged) => set({ unprivileged })}
          error={errorOf("unprivileged")}
        />
        {cuttable.map(({ name, numbers }) => (
          <TagsInput
            key={name}
            label={`Cut points for ${name}`}
            description={
              numbers &&
              `It runs from ${formatShort(numbers.minimum)} to ${formatShort(numbers.maximum)}. Without cut points, each value is a group.`
            }
            placeholder="Type a number, then Enter"
            value={(cuts[name] ?? []).map(String)}
            onChange={(texts) => setCuts(name, texts)}
            error={errorOf("cuts")}
          />
        ))}
      </SimpleGrid>
    </Section>
  );
}
