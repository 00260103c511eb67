import { Input, MultiSelect, SegmentedControl, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { type Column, useDataset } from "@/api/datasets";
import { fieldError } from "@/api/errors";
import { NameSelect } from "../forms/NameSelect";
import { OptionFields, type SpecFields } from "../forms/OptionFields";

type Split = Pick<Schemas["ExperimentSpec"], "test" | "time" | "test_from" | "test_share">;

/** The fields here that show their own errors. */
export const SPLIT_FIELDS = ["test_share", "test", "time", "test_from"];

const WAYS = {
  chance: {
    label: "At random",
    says: "The rows are shuffled, and each group's outcomes stay in proportion.",
  },
  column: { label: "By a column", says: "All other rows are for training." },
  date: {
    label: "By date",
    says: "Models learn from earlier rows, and are validated and tested on later ones.",
  },
};
type Way = keyof typeof WAYS;

type Props = SpecFields<Split> & { datasetId: string };

/** Which rows are the test rows: a random share, those with a value, or the latest. */
export function SplitFields(props: Props) {
  const { kind, datasetId, spec, onChange } = props;
  const columns = useDataset(datasetId).data?.columns ?? [];
  // A way shows while its column is still to be picked.
  const [picked, pick] = useState<Way>("chance");
  const way = Object.keys(spec.test ?? {}).length ? "column" : spec.time ? "date" : picked;
  const ways = Object.entries(WAYS).filter(([name]) => name !== "date" || kind !== "study");
  return (
    <>
      <Input.Wrapper label="Test rows" labelElement="div">
        <div>
          <SegmentedControl
            aria-label="Test rows"
            data={ways.map(([value, { label }]) => ({ value, label }))}
            value={way}
            onChange={(next) => {
              pick(next as Way);
              onChange({ test: {}, time: null, test_from: null });
            }}
          />
        </div>
        <Text size="xs" c="dimmed" mt={4}>
          {WAYS[way].says} Nothing is fitted or chosen on the test rows.
        </Text>
      </Input.Wrapper>
      <SimpleGrid minColWidth={200} verticalSpacing="sm">
        {way === "column" && <ByColumn {...props} columns={columns} />}
        {way === "date" && <ByDate {...props} columns={columns} />}
        {way !== "column" && !spec.test_from && <OptionFields {...props} paths={["test_share"]} />}
      </SimpleGrid>
    </>
  );
}

const PICKER = { placeholder: "Choose a column", searchable: true, required: true };

function ByColumn({ columns, spec, error, onChange }: Props & { columns: Column[] }) {
  const [name = null, values = []] = Object.entries(spec.test ?? {})[0] ?? [];
  const few = columns.filter((each) => each.distinct > 1 && each.distinct <= each.values.length);
  const offered = few.find((each) => each.name === name)?.values.map(({ value }) => value);
  return (
    <>
      <NameSelect
        {...PICKER}
        label="Split column"
        description="No model reads it."
        data={few.map((each) => each.name)}
        value={name}
        onChange={(column) => column && onChange({ test: { [column]: [] } })}
      />
      <MultiSelect
        label="Values of the test rows"
        description="A row with any of them is tested on."
        disabled={!name}
        data={offered ?? values}
        value={values}
        error={fieldError(error, "test")}
        onChange={(chosen) => name && onChange({ test: { [name]: chosen } })}
      />
    </>
  );
}

function ByDate({ columns, spec, error, onChange }: Props & { columns: Column[] }) {
  const dated = columns.filter(({ dates }) => dates);
  const counted = columns.filter(({ dates, numbers }) => numbers && !dates);
  const { span, numbers } = columns.find(({ name }) => name === spec.time) ?? {};
  const [first, last] = span ?? (numbers ? [numbers.minimum, numbers.maximum] : []);
  return (
    <>
      <NameSelect
        {...PICKER}
        label="Time column"
        description="Dates, or numbers such as years."
        data={[...dated, ...counted].map(({ name }) => name)}
        value={spec.time ?? null}
        error={fieldError(error, "time")}
        onChange={(time) => time && onChange({ time, test_from: null })}
      />
      <TextInput
        label="First test date"
        description={first === undefined ? "Such as 2025-01-31." : `From ${first} to ${last}.`}
        placeholder="The latest share"
        autoComplete="off"
        disabled={!spec.time}
        value={spec.test_from ?? ""}
        error={fieldError(error, "test_from")}
        onChange={({ currentTarget }) => onChange({ test_from: currentTarget.value || null })}
      />
    </>
  );
}
