import { Button, Group, Stack } from "@mantine/core";
import { type ComponentProps, useState } from "react";

import type { Column } from "@/api/datasets";
import { ApiError } from "@/api/errors";
import { Form } from "./Form";
import { FormError } from "./FormError";
import { ReadingFields, readingFields, type ReadOptions } from "./ReadingFields";

const KIND_FIELD = "column_kinds.";

/** What a column can be declared as. Dates are known by how they are written. */
export type DeclaredKind = Exclude<Column["kind"], "date">;

export function withKind(options: ReadOptions, name: string, kind: DeclaredKind): ReadOptions {
  return { ...options, column_kinds: { ...options.column_kinds, [name]: kind } };
}

/** Only decides which corrections to offer; the server goes by the content. */
export function likelyFormat({ name }: { name: string }) {
  if (/\.xls[xm]?$/i.test(name)) return "xlsx";
  // These all take the corrections that Parquet takes.
  return /\.(parquet|pq|jsonl?|ndjson|dta|z?sav|sas7bdat|xpt)$/i.test(name) ? "parquet" : "csv";
}

interface Props extends Omit<ComponentProps<typeof ReadingFields>, "onChange"> {
  pending?: boolean;
  onSubmit: (options: ReadOptions) => void;
  onCancel: () => void;
}

/** Corrections to how a file is read, with the answers to whatever the last attempt asked. */
export function ReadingForm({ options: initial, pending, onSubmit, onCancel, ...fields }: Props) {
  const [options, setOptions] = useState(initial);
  const { error } = fields;
  const doubtful =
    error instanceof ApiError && error.field?.startsWith(KIND_FIELD)
      ? error.field.slice(KIND_FIELD.length)
      : null;
  const settle = (name: string, kind: DeclaredKind) => {
    const settled = withKind(options, name, kind);
    setOptions(settled);
    onSubmit(settled);
  };
  return (
    <Form onSubmit={() => onSubmit(options)}>
      <Stack>
        <FormError error={error} fields={doubtful ? [] : readingFields(fields.format)} />
        {doubtful && (
          <Group gap="xs">
            <Button variant="light" onClick={() => settle(doubtful, "numeric")}>
              Read it as numbers
            </Button>
            <Button variant="light" onClick={() => settle(doubtful, "categorical")}>
              Read it as categories
            </Button>
          </Group>
        )}
        {/* A column may share its name with one of these fields. */}
        <ReadingFields
          {...fields}
          error={!doubtful && error}
          options={options}
          onChange={setOptions}
        />
        <Group gap="xs">
          <Button type="submit" loading={pending}>
            Read again
          </Button>
          <Button variant="default" onClick={onCancel}>
            Cancel
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}
