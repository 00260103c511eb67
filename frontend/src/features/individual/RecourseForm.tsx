import { Button, Group, MultiSelect, Select, Stack, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { useCurrentRun } from "@/api/runs";
import { Breakable } from "@/components/Breakable";
import { Form } from "@/components/forms/Form";
import { NumberField } from "@/components/forms/NumberField";
import { formatList } from "@/lib/format";
import { useDraft } from "@/lib/useDraft";
import type { Column, RecourseSpec } from "./api";

type Mutable = Schemas["MutableColumn"];

const DIRECTIONS = [
  { value: "any", label: "Up or down" },
  { value: "up", label: "Only up" },
  { value: "down", label: "Only down" },
];

interface Props {
  columns: Column[];
  initial: RecourseSpec | undefined;
  action: string;
  onSubmit: (spec: RecourseSpec) => void;
}

export function RecourseForm({ columns, initial, action, onSubmit }: Props) {
  const { labels, run } = useCurrentRun();
  const [draft, setSpec] = useDraft<RecourseSpec>("recourse", run.id, action, initial);
  const spec = draft ?? initial ?? { mutable: [] };
  const changeable = new Map(columns.filter((c) => c.use === "changeable").map((c) => [c.name, c]));
  const locked = columns.filter(({ use }) => use === "sensitive" || use === "static");
  const mutable = spec.mutable.filter(({ column }) => changeable.has(column));
  const put = (next: Mutable[]) => setSpec({ ...spec, mutable: next });
  const field = (name: "at_least" | "at_most" | "seconds", label: string, placeholder: string) => (
    <NumberField
      label={label}
      placeholder={placeholder}
      w={190}
      value={spec[name] ?? undefined}
      onChange={(value) => setSpec({ ...spec, [name]: value })}
    />
  );
  return (
    <Form
      onSubmit={() => {
        onSubmit({ ...spec, mutable });
        setSpec(null);
      }}
    >
      <Stack gap="sm">
        <MultiSelect
          label="Columns that may change"
          description={`Never changed: ${formatList(locked.map(({ name }) => name))}.`}
          placeholder="Choose what a person could act on"
          searchable
          maw={760}
          data={[...changeable.keys()]}
          value={mutable.map(({ column }) => column)}
          onChange={(names) =>
            put(names.map((column) => mutable.find((one) => one.column === column) ?? { column }))
          }
        />
        {mutable.map((limits) => (
          <Limits
            key={limits.column}
            limits={limits}
            column={changeable.get(limits.column) as Column}
            onChange={(next) => put(mutable.map((one) => (one === limits ? next : one)))}
          />
        ))}
        <Group align="flex-end">
          {!labels && field("at_least", "Wanted: at least", "No lower end")}
          {!labels && field("at_most", "Wanted: at most", "No upper end")}
          {field("seconds", "Seconds for a row", "10")}
          <Button type="submit" disabled={!mutable.length}>
            {action}
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}

interface LimitsProps {
  limits: Mutable;
  column: Column;
  onChange: (limits: Mutable) => void;
}

function Limits({ limits, column, onChange }: LimitsProps) {
  const { name } = column;
  return (
    <Group gap="xs">
      <Text size="sm" fw={500} w={260}>
        <Breakable text={name} />
      </Text>
      {column.kind === "numeric" ? (
        <>
          <Select
            size="xs"
            w={130}
            aria-label={`Direction of ${name}`}
            allowDeselect={false}
            data={DIRECTIONS}
            value={limits.direction ?? "any"}
            onChange={(value) => onChange({ ...limits, direction: value as Mutable["direction"] })}
          />
          {(["low", "high"] as const).map((end) => (
            <NumberField
              key={end}
              size="xs"
              w={150}
              aria-label={`${end === "low" ? "Lowest" : "Highest"} ${name}`}
              placeholder={`${end === "low" ? "At least" : "At most"} ${column[end] ?? ""}`}
              value={limits[end] ?? undefined}
              onChange={(value) => onChange({ ...limits, [end]: value })}
            />
          ))}
        </>
      ) : (
        <MultiSelect
          size="xs"
          w={450}
          maw="100%"
          searchable
          aria-label={`Allowed values of ${name}`}
          placeholder={limits.categories ? undefined : "Any category"}
          data={column.categories}
          value={limits.categories ?? []}
          onChange={(names) => onChange({ ...limits, categories: names.length ? names : null })}
        />
      )}
    </Group>
  );
}
