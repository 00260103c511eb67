/** Values within a spec, by a path such as `tolerances.gap`. */

type Values = Record<string, unknown>;

export const valueAt = (spec: object, path: string) =>
  path.split(".").reduce<unknown>((within, name) => (within as Values | null)?.[name], spec);

/** The top-level change that sets the value, and keeps those beside it. */
export function changeAt(spec: object, path: string, value: unknown): Values {
  const [name = "", ...rest] = path.split(".");
  if (!rest.length) return { [name]: value };
  const within = (spec as Values)[name] ?? {};
  return { [name]: { ...within, ...changeAt(within, rest.join("."), value) } };
}
