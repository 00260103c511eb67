import { Button, MultiSelect, SimpleGrid, TagsInput } from "@mantine/core";
import { ChevronDown, ChevronUp } from "lucide-react";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import type { Roles } from "@/api/datasets";
import { Breakable } from "@/components/Breakable";
import { DateOrderField } from "@/components/forms/DateOrderField";
import { NameSelect } from "@/components/forms/NameSelect";
import { Section } from "@/components/Section";
import { capitalize, formatList } from "@/lib/format";
import { excluding, valuesIn } from "@/lib/roles";
import { describeRows } from "../describeRoles";
import { marking, naming } from "./changes";
import { namesOf, type RolesForm } from "./form";

// prettier-ignore
export const ROW_FIELDS: (keyof Roles)[] = [
  "person", "weight", "count", "where", "unknown", "no_answer", "answer",
];

interface Props {
  form: RolesForm;
  effect: Schemas["RolesEffect"] | null | undefined;
}

/** The roles that most tables do without: one sentence, until they are wanted or at fault. */
export function RowsSection({ form, effect }: Props) {
  const [opened, setOpened] = useState(false);
  if (!opened && ROW_FIELDS.some(form.errorOf)) setOpened(true);
  const Chevron = opened ? ChevronUp : ChevronDown;
  return (
    <Section
      title="People, weights and special values"
      description={<Breakable text={summary(form.roles, effect)} />}
      actions={
        <Button
          variant="default"
          size="xs"
          aria-expanded={opened}
          rightSection={<Chevron size={14} />}
          onClick={() => setOpened(!opened)}
        >
          {opened ? "Hide these" : "Change these"}
        </Button>
      }
    >
      {opened && (
        <>
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <PersonField form={form} effect={effect} />
            <WeightFields form={form} />
            <WhereFields form={form} />
            {form.columns.some(({ dates, span }) => dates && !span) && (
              <DateOrderField
                value={form.roles.date_order}
                onChange={(date_order) => form.set({ date_order })}
              />
            )}
          </SimpleGrid>
          <SpecialValues form={form} />
        </>
      )}
    </Section>
  );
}

function summary(roles: Roles, effect: Props["effect"]): string {
  const person = roles.person ?? (!roles.no_person && effect?.rows.people && effect.identifier);
  const marked = [roles.no_answer, roles.answer].flatMap((byColumn) =>
    Object.entries(byColumn ?? {}).flatMap(([name, values]) => (values.length ? [name] : [])),
  );
  const parts = [
    person
      ? `Rows with the same ${person} are one person`
      : !roles.count &&
        (effect || roles.no_person
          ? "Each row is its own person"
          : "An identifier that repeats is taken for the person"),
    ...describeRows(roles),
    roles.unknown?.length && `unknown group: ${formatList(roles.unknown)}`,
    marked.length && `special values in ${formatList([...new Set(marked)])}`,
  ];
  return capitalize(parts.filter(Boolean).join(" · "));
}

/** The columns that are free to be the person, the weight or the count. */
function freeColumns({ columns, roles: { target, decision, score, sensitive } }: RolesForm) {
  return columns.filter(({ name }) => ![target, decision, score, ...sensitive].includes(name));
}

/** A column's choice is its name after this, so that no name can pass for another choice. */
const COLUMN = "=";

function PersonField({ form, effect }: Props) {
  const { roles, set, errorOf } = form;
  const found = effect && !roles.person && (effect.identifier ?? "none found");
  return (
    <NameSelect
      label="Person"
      description="Rows of one person, or household, are one piece of evidence."
      searchable
      allowDeselect={false}
      data={[
        { value: "found", label: found ? `Automatic: ${found}` : "Automatic" },
        { value: "none", label: "Each row is its own person" },
        ...freeColumns(form).map(({ name }) => ({ value: COLUMN + name, label: name })),
      ]}
      value={roles.person ? COLUMN + roles.person : roles.no_person ? "none" : "found"}
      onChange={(choice) =>
        set({
          ...naming(roles, "person", choice?.startsWith(COLUMN) ? choice.slice(1) : null),
          no_person: choice === "none",
        })
      }
      error={errorOf("person")}
    />
  );
}

function WeightFields({ form }: { form: RolesForm }) {
  const { roles, set, errorOf } = form;
  const picker = (role: "weight" | "count") => ({
    data: namesOf(
      freeColumns(form).filter(({ name, kind }) => kind === "numeric" || name === roles[role]),
    ),
    value: roles[role] ?? null,
    onChange: (name: string | null) => set(naming(roles, role, name)),
    error: errorOf(role),
    placeholder: "None",
    searchable: true,
    clearable: true,
  });
  return (
    <>
      <NameSelect
        {...picker("weight")}
        label="Weight"
        description="In a survey or sample, how much each row counts."
      />
      <NameSelect
        {...picker("count")}
        label="Count"
        description="In a table of totals, how many people a row stands for."
      />
    </>
  );
}

type ByColumn = Record<string, string[]>;

/** The values of these columns alone. A column without any is still being filled in. */
const forColumns = (names: string[], values: ByColumn = {}): ByColumn =>
  Object.fromEntries(names.map((name) => [name, values[name] ?? []]));

const tags = (data: string[], value: string[] = []) => ({
  data,
  value,
  placeholder: value.length ? undefined : "Choose or type a value",
  // Values may hold commas.
  splitChars: [],
});

function WhereFields({ form: { columns, roles, set, errorOf } }: { form: RolesForm }) {
  const where = roles.where ?? {};
  const names = Object.keys(where);
  return (
    <>
      <MultiSelect
        label="Only rows where"
        description="Choose a column, then the values to look at."
        placeholder={names.length ? undefined : "All rows"}
        searchable
        data={namesOf(columns)}
        value={names}
        onChange={(chosen) => set({ where: forColumns(chosen, where) })}
        error={errorOf("where")}
      />
      {names.map((name) => (
        <TagsInput
          key={name}
          {...tags(valuesIn(columns, [name]), where[name])}
          label={`${name} is one of`}
          onChange={(values) => set({ where: { ...where, [name]: values } })}
        />
      ))}
    </>
  );
}

function SpecialValues({ form: { columns, roles, set, errorOf } }: { form: RolesForm }) {
  const names = Object.keys({ ...roles.no_answer, ...roles.answer });
  const picker = (role: "answer" | "no_answer", name: string) => ({
    ...tags(valuesIn(columns, [name]), roles[role]?.[name]),
    onChange: (values: string[]) => set(marking(roles, role, name, values)),
  });
  const named = [roles.unprivileged ?? null, ...(roles.reference ?? [])];
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      <TagsInput
        {...tags(excluding(valuesIn(columns, roles.sensitive), named), roles.unknown)}
        label="Values that mean an unknown group"
        description="Blanks and words such as “prefer not to say” already do."
        onChange={(unknown) => set({ unknown })}
        error={errorOf("unknown")}
      />
      <MultiSelect
        label="Columns with special values"
        description="To say what is no answer, or what only looks like none."
        placeholder={names.length ? undefined : "None"}
        searchable
        data={namesOf(columns)}
        value={names}
        onChange={(chosen) =>
          set({
            no_answer: forColumns(chosen, roles.no_answer),
            answer: forColumns(chosen, roles.answer),
          })
        }
        error={errorOf("no_answer") ?? errorOf("answer")}
      />
      {names.flatMap((name) => [
        <TagsInput
          key={`none ${name}`}
          {...picker("no_answer", name)}
          label={`No answer in ${name}`}
        />,
        <TagsInput
          key={`real ${name}`}
          {...picker("answer", name)}
          label={`Real values in ${name}`}
        />,
      ])}
    </SimpleGrid>
  );
}
