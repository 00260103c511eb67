import type { Column, Roles } from "../datasetCalls";

/** What each part of the roles form works on. */
export interface RolesForm {
  columns: Column[];
  roles: Roles;
  set: (change: Partial<Roles>) => void;
  /** The message to show beside a field, if the fault is there. */
  errorOf: (field: keyof Roles) => string | undefined;
}

export const namesOf = (columns: Column[]) => columns.map(({ name }) => name);

/** The columns that are not already the target, the decision or the score. */
export function describingColumns({ columns, roles }: RolesForm): string[] {
  return namesOf(columns).filter(
    (name) => ![roles.target, roles.decision, roles.score].includes(name),
  );
}

/** Giving a column one of these roles takes its others away; it stays ignored, for afterwards. */
export function releasing(roles: Roles, name: string | null): Partial<Roles> {
  const without = (names: string[] = []) => names.filter((other) => other !== name);
  return {
    static: without(roles.static),
    legitimate: without(roles.legitimate),
    keep: without(roles.keep),
  };
}
