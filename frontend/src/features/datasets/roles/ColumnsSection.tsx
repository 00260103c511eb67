import { Group, MultiSelect, Radio, SimpleGrid, Switch } from "@mantine/core";

import type { Schemas } from "@/api/client";
import type { Roles } from "@/api/datasets";
import { Section } from "@/components/Section";
import { BY_NAME, including, staticColumns, withStatic } from "@/lib/roles";
import { describingColumns, namesOf, type RolesForm } from "./form";

const KEEPABLE = ["identifier", "date", "copy_of_group", "protected", "known_afterwards"];

interface Props {
  form: RolesForm;
  notices: Schemas["Notice"][];
}

export function ColumnsSection({ form, notices }: Props) {
  const { columns, roles, set, errorOf } = form;
  const describing = describingColumns(form);
  const others = describing.filter((name) => !roles.sensitive.includes(name));
  const numeric = namesOf(columns.filter(({ kind }) => kind === "numeric"));
  const leftOut = including(roles.keep, [
    ...namesOf(columns.filter(({ identifier, dates }) => identifier || dates)),
    ...notices.filter(({ kind }) => KEEPABLE.includes(kind)).map(({ column }) => column),
  ]);
  const fixed = staticColumns(roles, columns);
  const picker = (role: "static" | "legitimate" | "categorical" | "ignore" | "keep") => ({
    value: roles[role] ?? [],
    onChange: (names: string[]) => set({ [role]: names }),
    error: errorOf(role),
    placeholder: roles[role]?.length ? undefined : "None",
    searchable: true,
  });
  return (
    <Section
      title="Other columns"
      description="A model reads each of these, unless you ignore it or a notice says that it is left out."
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <MultiSelect
          {...picker("static")}
          data={describing}
          value={fixed}
          placeholder={fixed.length ? undefined : "None"}
          onChange={(names) => set(withStatic(roles, columns, names))}
          error={errorOf("static") ?? errorOf("changeable")}
          label="Static columns"
          description={`Nothing else in the table can change them. ${BY_NAME}`}
        />
        <MultiSelect
          {...picker("legitimate")}
          data={others}
          label="Legitimate columns"
          description="They may justify a difference, as the job applied for might."
        />
        <MultiSelect
          {...picker("ignore")}
          data={others}
          label="Ignored columns"
          description="Leave out whatever is known only after the decision."
        />
        <MultiSelect
          {...picker("categorical")}
          data={describing.filter((name) => numeric.includes(name))}
          label="Code columns"
          description="Their numbers name categories and have no order."
        />
        {leftOut.length > 0 && (
          <MultiSelect
            {...picker("keep")}
            data={leftOut}
            label="Columns to keep"
            description="Models read them, whatever they look like. A kept date is a category."
          />
        )}
      </SimpleGrid>
      <Radio.Group
        label="Rows with missing values"
        value={roles.missing ?? "keep"}
        onChange={(missing) => set({ missing: missing as Roles["missing"] })}
        error={errorOf("missing")}
      >
        <Group my={6} gap="lg">
          <Radio value="keep" label="Keep them" />
          <Radio value="drop" label="Drop them, counting ? and NA as missing" />
        </Group>
      </Radio.Group>
      <Switch
        label="Let models read the sensitive columns"
        description="The law may forbid deciding by them."
        checked={roles.use_sensitive ?? false}
        onChange={({ target }) => set({ use_sensitive: target.checked })}
      />
    </Section>
  );
}
