/** The static columns: those that the user named, and those that are so by their name. */

import type { Column, Roles } from "./datasetCalls";

export const BY_NAME = "Age, sex, race and birthplace are static unless you remove them here.";

function byName(roles: Roles, columns: Column[]): string[] {
  const { target, decision, score, person, weight, count, sensitive, ignore = [] } = roles;
  const taken = [target, decision, score, person, weight, count, ...sensitive, ...ignore];
  return columns
    .filter(({ name, static_by_name }) => static_by_name && !taken.includes(name))
    .map(({ name }) => name);
}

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
