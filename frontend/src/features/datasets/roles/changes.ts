/** Changes to one role, with what they mean for the others. */

import type { Column, Roles } from "@/api/datasets";
import { excluding, including, valuesIn } from "@/lib/roles";

type Change = Partial<Roles>;

/** Giving a column one of these roles takes its others away; it stays ignored, for afterwards. */
export function naming(
  roles: Roles,
  role: "target" | "decision" | "score" | "person" | "weight" | "count",
  name: string | null,
): Change {
  const unless = (held?: string | null) => (held === name ? null : held);
  return {
    static: excluding(roles.static, [name]),
    changeable: excluding(roles.changeable, [name]),
    legitimate: excluding(roles.legitimate, [name]),
    keep: excluding(roles.keep, [name]),
    person: unless(roles.person),
    weight: unless(roles.weight),
    count: unless(roles.count),
    [role]: name,
  };
}

/** Whatever changes the groups' names makes those that were named void. */
export const NO_NAMED_GROUPS: Change = { unprivileged: null, reference: [] };

export function grouping(roles: Roles, columns: Column[], sensitive: string[]): Change {
  const lost = excluding(roles.sensitive, sensitive).length > 0;
  const held = valuesIn(columns, sensitive);
  const suggested = columns
    .filter(({ name, cuts }) => !roles.sensitive.includes(name) && cuts.length)
    .map(({ name, cuts }) => [name, cuts] as const);
  return {
    ...NO_NAMED_GROUPS,
    sensitive,
    cuts: Object.fromEntries(
      Object.entries({ ...Object.fromEntries(suggested), ...roles.cuts }).filter(([name]) =>
        sensitive.includes(name),
      ),
    ),
    unknown: roles.unknown?.filter((value) => !lost || held.includes(value)),
  };
}

/** These are all of the column's answers, or non-answers. No value can be both. */
export function marking(
  roles: Roles,
  role: "answer" | "no_answer",
  column: string,
  values: string[],
): Change {
  const other = role === "answer" ? "no_answer" : "answer";
  return {
    [role]: { ...roles[role], [column]: values },
    [other]: { ...roles[other], [column]: excluding(roles[other]?.[column], values) },
  };
}

export const alsoMarking = (
  roles: Roles,
  role: "answer" | "no_answer",
  column: string,
  value: string,
) => marking(roles, role, column, including(roles[role]?.[column], [value]));

/** A value that is named favorable is no longer a non-answer. */
export function answering(roles: Roles, column: Roles["target"], values: string[]): Change {
  const named = column && roles.no_answer?.[column];
  return named ? marking(roles, "no_answer", column, excluding(named, values)) : {};
}
