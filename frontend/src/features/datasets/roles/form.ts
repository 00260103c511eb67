import type { Column, Roles } from "@/api/datasets";

/** What each part of the roles form works on. */
export interface RolesForm {
  columns: Column[];
  roles: Roles;
  set: (change: Partial<Roles>) => void;
  /** The message to show beside a field, if the fault is there. */
  errorOf: (field: keyof Roles) => string | undefined;
}

export const namesOf = (columns: Column[]) => columns.map(({ name }) => name);

/** The columns that do not already have a role which excludes all others. */
export function describingColumns({ columns, roles }: RolesForm): string[] {
  const { target, decision, score, person, weight, count } = roles;
  return namesOf(columns).filter(
    (name) => ![target, decision, score, person, weight, count].includes(name),
  );
}
