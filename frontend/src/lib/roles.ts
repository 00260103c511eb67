/** What the forms that change roles share. */

import type { Column, Roles } from "@/api/datasets";

export const BY_NAME =
  "Protected columns, such as age, sex and race, are static unless you remove them here.";

function byName(roles: Roles, columns: Column[]): string[] {
  const { target, decision, score, person, weight, count, sensitive, ignore = [] } = roles;
  const taken = [target, decision, score, person, weight, count, ...sensitive, ...ignore];
  return columns
    .filter(({ name, static_by_name }) => static_by_name && !taken.includes(name))
    .map(({ name }) => name);
}

/** Those that the user named, and those that are static by their name. */
export function staticColumns(roles: Roles, columns: Column[]): string[] {
  const assumed = roles.rules === 1 ? [] : byName(roles, columns);
  const kept = assumed.filter((name) => !roles.changeable?.includes(name));
  return [...new Set([...kept, ...(roles.static ?? [])])];
}

/** The roles under which just these columns are static. What was only assumed stays so. */
export function withStatic(roles: Roles, columns: Column[], names: string[]) {
  const stated = roles.static ?? [];
  const assumed = staticColumns(roles, columns).filter((name) => !stated.includes(name));
  const changeable = new Set([...(roles.changeable ?? []), ...byName(roles, columns)]);
  return {
    static: names.filter((name) => !assumed.includes(name)),
    changeable: [...changeable].filter((name) => !names.includes(name)),
  };
}

export const including = (items: string[] = [], added: string[]) => [
  ...new Set([...items, ...added]),
];

export const excluding = (items: string[] = [], removed: (string | null)[]) =>
  items.filter((item) => !removed.includes(item));

/** The most frequent values of these columns. */
export function valuesIn(columns: Column[], names: string[]): string[] {
  const held = columns.filter(({ name }) => names.includes(name)).flatMap(({ values }) => values);
  return [...new Set(held.map(({ value }) => value))];
}
