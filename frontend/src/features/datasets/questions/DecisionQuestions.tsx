import { Text } from "@mantine/core";

import { NameSelect } from "@/components/forms/NameSelect";
import { Section } from "@/components/Section";
import { formatShort } from "@/lib/format";
import { answering } from "../roles/changes";
import { FavorableField } from "../roles/FavorableField";
import { namesOf, type RolesForm } from "../roles/form";
import { ScoreEnd } from "../roles/OutcomeSection";
import { decidedColumn, deciding } from "./decided";

/** `likely` are the columns to offer first. */
export function WhatWasDecided({ form, likely }: { form: RolesForm; likely: string[] }) {
  const { columns, roles, set, errorOf } = form;
  const decided = decidedColumn(roles);
  const usable = columns.filter(({ identifier, dates }) => !identifier && !dates);
  const names = [...new Set([...likely, ...namesOf(usable), ...(decided ? [decided] : [])])];
  return (
    <Section title="1. What was decided?">
      <NameSelect
        label="The column of decisions"
        description="Such as who was hired, whose loan was approved, or what each person is paid."
        placeholder="Choose a column"
        searchable
        allowDeselect={false}
        data={names.filter((name) => !roles.sensitive.includes(name))}
        value={decided ?? null}
        onChange={(name) => {
          const column = columns.find((each) => each.name === name);
          if (column) set(deciding(roles, column));
        }}
        error={decided && errorOf(roles.decision ? "decision" : "target")}
      />
    </Section>
  );
}

export function WhichIsGood({ form }: { form: RolesForm }) {
  const { columns, roles, set } = form;
  const column = columns.find(({ name }) => name === decidedColumn(roles));
  const role = roles.decision ? "favorable_decision" : "favorable";
  return (
    <Section title="2. Which result is the good one?">
      {!column ? (
        <Text size="sm" c="dimmed">
          Answer the first question to see the results.
        </Text>
      ) : roles.problem === "regression" ? (
        <Text size="sm">
          It holds amounts
          {column.numbers &&
            ` from ${formatShort(column.numbers.minimum)} to ${formatShort(column.numbers.maximum)}`}
          , so the groups’ averages are compared. More is taken to be better.
        </Text>
      ) : column.name === roles.score ? (
        <ScoreEnd form={form} />
      ) : (
        <FavorableField
          withCounts
          label="The result that a person would want"
          column={column}
          chosen={roles[role]}
          onChange={(values) => set({ [role]: values, ...answering(roles, column.name, values) })}
          error={roles[role]?.length ? form.errorOf(role) : undefined}
        />
      )}
    </Section>
  );
}
