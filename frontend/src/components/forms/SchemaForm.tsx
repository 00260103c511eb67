import { Select, SimpleGrid, Switch, TagsInput, TextInput } from "@mantine/core";

import { fieldError } from "@/api/errors";

import { NumberField } from "./NumberField";
import { type JsonSchema, type SchemaField, schemaFields, settingText } from "./schemaFields";

export type Parameters = Record<string, unknown>;

interface Props {
  schema: JsonSchema;
  /** Only what the user has set; the rest keeps its default. */
  values: Parameters;
  onChange: (values: Parameters) => void;
  /** Shown beside the parameter that its field names. */
  error?: unknown;
}

/** A form for the parameters that a JSON schema describes. */
export function SchemaForm({ schema, values, onChange, error }: Props) {
  const set = (name: string, value: unknown) => {
    const entries = Object.entries({ ...values, [name]: value });
    onChange(Object.fromEntries(entries.filter(([, given]) => given !== undefined)));
  };
  return (
    <SimpleGrid minColWidth={200} verticalSpacing="sm">
      {schemaFields(schema).map((field) => (
        <Field
          key={field.name}
          field={field}
          value={values[field.name]}
          error={fieldError(error, `parameters.${field.name}`)}
          onChange={(value) => set(field.name, value)}
        />
      ))}
    </SimpleGrid>
  );
}

interface FieldProps {
  field: SchemaField;
  value: unknown;
  error: string | undefined;
  onChange: (value: unknown) => void;
}

const isNumeric = (type?: string) => type === "number" || type === "integer";

function Field({ field, value, error, onChange }: FieldProps) {
  const { label, help, type, choices, fallback } = field;
  const shown = { label, error, description: help || undefined };
  const input = { ...shown, placeholder: settingText(fallback) };
  if (type === "boolean") {
    return (
      <Switch
        {...shown}
        mt="lg"
        checked={Boolean(value ?? fallback)}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    );
  }
  if (choices) {
    const chosen = value ?? fallback;
    return (
      <Select
        {...input}
        data={choices.map((choice) => ({ value: String(choice), label: settingText(choice) }))}
        value={chosen === null ? null : String(chosen)}
        allowDeselect={fallback === null}
        onChange={(picked) => onChange(choices.find((choice) => String(choice) === picked))}
      />
    );
  }
  if (isNumeric(type)) {
    return (
      <NumberField
        {...input}
        allowDecimal={type === "number"}
        share={field.share}
        value={value as number | string | undefined}
        onChange={onChange}
        // Kept as typed, so that the server refuses it by name whichever button sends it.
        onUnreadable={onChange}
      />
    );
  }
  if (type === "array") {
    return (
      <TagsInput
        {...input}
        allowDuplicates={isNumeric(field.itemType)}
        value={(value as string[] | undefined) ?? []}
        onChange={(items) => onChange(items.length ? items : undefined)}
      />
    );
  }
  return (
    <TextInput
      {...input}
      value={(value as string | undefined) ?? ""}
      onChange={(event) => onChange(event.currentTarget.value || undefined)}
    />
  );
}
