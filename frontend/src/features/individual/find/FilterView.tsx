import { Autocomplete, Group, MultiSelect, Select, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";

import type { Schemas } from "@/api/client";
import { useCurrentRun } from "@/api/runs";
import { Form, WhileReadable } from "@/components/forms/Form";
import { NumberField } from "@/components/forms/NumberField";
import { Pager } from "@/components/Pager";
import { Section } from "@/components/Section";
import { Loaded } from "@/components/states";
import { plural } from "@/lib/format";
import { useDraft } from "@/lib/useDraft";
import { type Column, type Setup, usePeople } from "../api";
import { PeopleTable } from "../PeopleTable";

type Filter = Schemas["ValueFilter"];

const PAGE = 10;
const EVERYONE: Schemas["PeopleQuery"] = { limit: PAGE };

export function FilterView({ setup: { columns } }: { setup: Setup }) {
  const { labels, run } = useCurrentRun();
  const [draft, setQuery] = useDraft<Schemas["PeopleQuery"]>("filter", run.id);
  const query = draft ?? EVERYONE;
  const people = usePeople(useDebouncedValue(query, 200)[0]);
  const { filters = [], favorable, offset = 0 } = query;
  const change = (part: Schemas["PeopleQuery"]) => setQuery({ ...query, offset: 0, ...part });
  return (
    <Section
      title="Filter the test rows"
      description="A row must meet every condition. Open a row to see what drove its result."
    >
      <Group align="flex-end">
        <MultiSelect
          label="Filter by"
          placeholder="Choose columns"
          searchable
          flex="1 1 18rem"
          maw={560}
          data={columns.map(({ name }) => name)}
          value={filters.map(({ column }) => column)}
          onChange={(names) =>
            change({
              filters: names.map(
                (column) => filters.find((f) => f.column === column) ?? { column },
              ),
            })
          }
        />
        {labels && (
          <Select
            label="Decision"
            allowDeselect={false}
            data={[
              { value: "any", label: "Any" },
              { value: "true", label: labels.favorable },
              { value: "false", label: labels.unfavorable },
            ]}
            value={String(favorable ?? "any")}
            onChange={(value) => change({ favorable: value === "any" ? null : value === "true" })}
          />
        )}
      </Group>
      <Form>
        <Stack>
          {filters.length > 0 && (
            <Group align="flex-end">
              {filters.map((filter) => (
                <Condition
                  key={filter.column}
                  filter={filter}
                  column={columns.find(({ name }) => name === filter.column) as Column}
                  onChange={(next) =>
                    change({ filters: filters.map((f) => (f === filter ? next : f)) })
                  }
                />
              ))}
            </Group>
          )}
          <WhileReadable>
            <Loaded query={people}>
              {({ total, people: page }) => (
                <>
                  {total > 0 && (
                    <PeopleTable label="Matching rows" people={page} columns={columns} />
                  )}
                  <Group justify="space-between">
                    <Text size="sm" c="dimmed" role="status">
                      {plural(total, "row matches", "rows match")}
                    </Text>
                    <Pager
                      of="matches"
                      total={Math.ceil(total / PAGE)}
                      value={offset / PAGE + 1}
                      onChange={(number) => change({ offset: (number - 1) * PAGE })}
                    />
                  </Group>
                </>
              )}
            </Loaded>
          </WhileReadable>
        </Stack>
      </Form>
    </Section>
  );
}

interface ConditionProps {
  filter: Filter;
  column: Column;
  onChange: (filter: Filter) => void;
}

function Condition({ filter, column, onChange }: ConditionProps) {
  if (column.kind === "categorical") {
    return (
      <Autocomplete
        label={`${column.name} is`}
        placeholder="Anything"
        flex="1 1 20rem"
        maw={560}
        data={column.categories}
        value={filter.category ?? ""}
        onChange={(category) => onChange({ ...filter, category: category || null })}
      />
    );
  }
  return (["low", "high"] as const).map((end) => (
    <NumberField
      key={end}
      label={`${column.name} ${end === "low" ? "from" : "to"}`}
      placeholder={String(column[end] ?? "")}
      value={filter[end] ?? undefined}
      onChange={(value) => onChange({ ...filter, [end]: value })}
    />
  ));
}
