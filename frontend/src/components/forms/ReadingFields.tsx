import { Autocomplete, Select, SimpleGrid, Switch, TagsInput, TextInput } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { fieldError } from "@/api/errors";
import { NumberField } from "./NumberField";

export type ReadOptions = Schemas["ReadOptions"];
type Format = Schemas["ReadReport"]["format"];

const HEADER_FIELDS = ["header_row", "no_header", "names"];

export function readingFields(format: Format): string[] {
  if (format === "csv") return [...HEADER_FIELDS, "encoding", "delimiter", "decimal"];
  return format.startsWith("xls") ? [...HEADER_FIELDS, "sheet", "decimal"] : ["decimal"];
}

export const DELIMITERS: Record<string, string> = {
  ",": "Comma",
  ";": "Semicolon",
  "\t": "Tab",
  "|": "Vertical bar",
  ":": "Colon",
  " ": "Space",
};
const DECIMAL_MARKS = { ".": "Point, as in 1,234.5", ",": "Comma, as in 1.234,5" };
const ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030"];

const choices = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

interface Props {
  format: Format;
  /** Unknown while the file cannot be read. */
  sheets?: string[];
  options: ReadOptions;
  onChange: (options: ReadOptions) => void;
  error: unknown;
}

/** The corrections that apply to a format. An empty field is taken from the file. */
export function ReadingFields({ format, sheets, options, onChange, error }: Props) {
  const set = (change: ReadOptions) => onChange({ ...options, ...change });
  const field = (name: string, label: string) => ({
    label,
    placeholder: "Detect",
    error: fieldError(error, name),
  });
  const offered = readingFields(format);
  return (
    <>
      {offered.includes("no_header") && (
        <Switch
          label="The file has no header"
          error={fieldError(error, "no_header")}
          checked={options.no_header ?? false}
          onChange={({ target }) => set({ no_header: target.checked, header_row: null, names: [] })}
        />
      )}
      {offered.includes("names") && (options.no_header || Boolean(options.names?.length)) && (
        <TagsInput
          label="Column names"
          description="In order, with commas between them. Without names, the columns are numbered."
          error={fieldError(error, "names")}
          value={options.names ?? []}
          onChange={(names) => set({ names })}
        />
      )}
      <SimpleGrid minColWidth={190} autoFlow="auto-fit">
        {offered.includes("sheet") &&
          (sheets ? (
            <Select
              {...field("sheet", "Sheet")}
              data={sheets}
              value={options.sheet ?? null}
              onChange={(sheet) => set({ sheet, header_row: null })}
            />
          ) : (
            <TextInput
              {...field("sheet", "Sheet")}
              value={options.sheet ?? ""}
              onChange={({ target }) => set({ sheet: target.value || null })}
            />
          ))}
        {offered.includes("header_row") && !options.no_header && (
          <NumberField
            {...field("header_row", "Header row")}
            allowDecimal={false}
            value={options.header_row ?? undefined}
            onChange={(row) => set({ header_row: row ?? null })}
          />
        )}
        {format === "csv" && (
          <>
            <Autocomplete
              {...field("encoding", "Encoding")}
              data={ENCODINGS}
              value={options.encoding ?? ""}
              onChange={(encoding) => set({ encoding: encoding || null })}
            />
            <Select
              {...field("delimiter", "Delimiter")}
              data={choices(DELIMITERS)}
              value={options.delimiter ?? null}
              onChange={(delimiter) => set({ delimiter })}
            />
          </>
        )}
        <Select
          {...field("decimal", "Decimal mark")}
          data={choices(DECIMAL_MARKS)}
          value={options.decimal ?? null}
          onChange={(mark) => set({ decimal: mark as ReadOptions["decimal"] })}
        />
      </SimpleGrid>
    </>
  );
}
