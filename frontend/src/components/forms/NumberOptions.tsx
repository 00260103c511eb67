import { useOptions } from "@/api/catalog";
import { fieldError } from "@/api/errors";

import { NumberField } from "./NumberField";
import { changeAt, valueAt } from "./paths";

interface Props<Spec> {
  kind: string;
  paths: string[];
  spec: Spec;
  error: unknown;
  onChange: (changes: Partial<Spec>) => void;
}

/** Fields for a spec's numbers, with the titles, help, bounds and defaults that it declares. */
export function NumberOptions<Spec extends object>(props: Props<Spec>) {
  const { kind, paths, spec, error, onChange } = props;
  return useOptions(kind)
    .filter(({ path }) => paths.includes(path))
    .map(({ path, title, help, whole_number, default: usual }) => (
      <NumberField
        key={path}
        label={title}
        description={help}
        placeholder={typeof usual === "number" ? String(usual) : "Automatic"}
        allowDecimal={!whole_number}
        value={(valueAt(spec, path) as number | null) ?? undefined}
        error={fieldError(error, path)}
        onChange={(value) => onChange(changeAt(spec, path, value) as Partial<Spec>)}
      />
    ));
}
