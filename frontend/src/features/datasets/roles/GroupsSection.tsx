import { MultiSelect, SimpleGrid, TagsInput } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import type { Column } from "@/api/datasets";
import { NameSelect } from "@/components/forms/NameSelect";
import { Section } from "@/components/Section";
import { formatShort, plural } from "@/lib/format";
import { parseNumbers } from "@/lib/parseNumber";
import { grouping, NO_NAMED_GROUPS } from "./changes";
import { describingColumns, type RolesForm } from "./form";

const CUTS_HINT = "Write numbers such as 25, 40.5, without thousands separators or decimal commas.";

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
  // Roles from a command may name the reference by several columns' values.
  const reference = roles.reference?.join(" & ") || null;
  const picker = (value: string | null, other: string | null) => {
    const data = choices
      .filter((group) => group.value !== other)
      .map((group) => ({
        value: group.value,
        label: `${group.value} (${roles.count ? plural(group.count, "person", "people") : plural(group.count, "row")})`,
      }));
    if (value && !data.some((group) => group.value === value)) data.push({ value, label: value });
    return { data, value, disabled: data.length === 0, searchable: true, clearable: true };
  };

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
          onChange={(sensitive) => set(grouping(roles, columns, sensitive))}
          error={errorOf("sensitive") ?? (cuttable.length ? undefined : errorOf("cuts"))}
        />
        {cuttable.map((column) => (
          <CutPoints key={column.name} form={form} column={column} />
        ))}
      </SimpleGrid>
      {roles.sensitive.length > 0 && (
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <NameSelect
            {...picker(roles.unprivileged ?? null, reference)}
            label="Unprivileged group"
            description={`It is compared with ${reference ? "the reference group" : "all other known values together"}.`}
            placeholder="None: compare every group"
            onChange={(unprivileged) => set({ unprivileged })}
            error={errorOf("unprivileged")}
          />
          <NameSelect
            {...picker(reference, roles.unprivileged ?? null)}
            label="Reference group"
            description="The group that the others are measured against."
            placeholder="Automatic"
            onChange={(name) => set({ reference: name ? [name] : [] })}
            error={errorOf("reference")}
          />
        </SimpleGrid>
      )}
    </Section>
  );
}

export function CutPoints({
  form,
  column: { name, numbers },
}: {
  form: RolesForm;
  column: Column;
}) {
  const {
    roles: { cuts = {} },
    set,
    errorOf,
  } = form;
  const [refused, setRefused] = useState<string | null>(null);
  const setCuts = (texts: string[]) => {
    const typed = parseNumbers(texts.join(";"));
    // A band includes its upper end, so a cut at the maximum leaves nobody above it.
    const outside = typed?.find(
      (at) =>
        !cuts[name]?.includes(at) && numbers && (at < numbers.minimum || at >= numbers.maximum),
    );
    const fault = typed
      ? outside !== undefined && `A cut at ${outside} leaves every row on one side.`
      : CUTS_HINT;
    setRefused(fault || null);
    const points = [...new Set(typed)].sort((a, b) => a - b);
    if (!fault) set({ cuts: { ...cuts, [name]: points }, ...NO_NAMED_GROUPS });
  };
  return (
    <TagsInput
      label={`Cut points for ${name}`}
      description={
        numbers &&
        `It runs from ${formatShort(numbers.minimum)} to ${formatShort(numbers.maximum)}. Without cut points, each value is a group.`
      }
      placeholder="Such as 25, 40, then Enter"
      value={(cuts[name] ?? []).map(String)}
      splitChars={[";"]}
      onChange={setCuts}
      error={refused ?? errorOf("cuts")}
    />
  );
}
