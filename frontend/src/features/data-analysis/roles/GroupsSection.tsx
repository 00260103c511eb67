import { MultiSelect, SimpleGrid, TagsInput } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { NameSelect } from "@/components/forms/NameSelect";
import { Section } from "@/components/Section";
import { formatShort, plural } from "@/lib/format";
import { NUMBER_HINT, parseNumber } from "@/lib/parseNumber";
import { describingColumns, type RolesForm } from "./form";

interface Props {
  form: RolesForm;
  choices: Schemas["ValueCount"][];
}

export function GroupsSection({ form, choices }: Props) {
  const { columns, roles, set, errorOf } = form;
  const [unread, setUnread] = useState<string | null>(null);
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
    const numbers = texts.map(parseNumber);
    setUnread(numbers.includes(undefined) ? name : null);
    const points = [...new Set(numbers.filter((point) => point !== undefined))].sort(
      (a, b) => a - b,
    );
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
        <NameSelect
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
            splitChars={[";"]}
            onChange={(texts) => setCuts(name, texts)}
            error={unread === name ? NUMBER_HINT : errorOf("cuts")}
          />
        ))}
      </SimpleGrid>
    </Section>
  );
}
