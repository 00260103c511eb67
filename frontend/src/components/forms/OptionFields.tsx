import { Checkbox } from "@mantine/core";

import { useOptions } from "@/api/catalog";
import { fieldError } from "@/api/errors";

import { NumberField } from "./NumberField";
import { changeAt, valueAt } from "./paths";

/** What any group of fields for a spec takes. */
export interface SpecFields<Spec> {
  kind: string;
  spec: Spec;
  error: unknown;
  onChange: (changes: Partial<Spec>) => void;
}

interface Props<Spec> extends SpecFields<Spec> {
  paths: string[];
  /** What an empty field stands for, where the option has no default. */
  automatic?: string;
  required?: boolean;
}

/** Fields for a spec's numbers and switches, with the titles, help and defaults that it declares. */
export function OptionFields<Spec extends object>(props: Props<Spec>) {
  const { kind, paths, spec, error, automatic = "Automatic", required, onChange } = props;
  return useOptions(kind)
    .filter(({ path }) => paths.includes(path))
    .map(({ path, title, help, whole_number, is_share, default: usual }) => {
      const shared = { label: title, description: help, error: fieldError(error, path) };
      const value = valueAt(spec, path);
      const set = (to: unknown) => onChange(changeAt(spec, path, to) as Partial<Spec>);
      return typeof usual === "boolean" ? (
        <Checkbox
          key={path}
          {...shared}
          checked={Boolean(value ?? usual)}
          onChange={(event) => set(event.currentTarget.checked)}
        />
      ) : (
        <NumberField
          key={path}
          {...shared}
          placeholder={typeof usual === "number" ? String(usual) : automatic}
          required={required}
          allowDecimal={!whole_number}
          share={is_share}
          value={(value as number | null) ?? undefined}
          onChange={set}
        />
      );
    });
}
