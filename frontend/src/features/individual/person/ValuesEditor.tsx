import { Autocomplete, Box, Button, Group, Paper, SimpleGrid, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";

import { useCurrentRun } from "@/api/runs";
import { Breakable } from "@/components/Breakable";
import { Form, WhileReadable } from "@/components/forms/Form";
import { FormError } from "@/components/forms/FormError";
import { NumberField } from "@/components/forms/NumberField";
import { Section } from "@/components/Section";
import { formatList } from "@/lib/format";
import { type Changes, type Inspection, type Setup, useEdited } from "../api";
import { ResultLine, spelled } from "../results";

const FITS_A_PHONE = 28;

export function ValuesEditor({ person, setup }: { person: Inspection; setup: Setup }) {
  const { run } = useCurrentRun();
  const [typed, setTyped] = useState<Changes>({});
  const edits = Object.entries(typed).filter(([name, value]) => value !== person.values[name]);
  const longest = Math.max(
    ...Object.entries(person.values)
      .flat()
      .map((text) => String(text).length),
  );
  return (
    <Section
      title="Values"
      description={`Edit any value to see what the model would say. Nothing is stored.${run.randomizes ? " The row keeps its random draw." : ""}`}
    >
      <Form>
        <SimpleGrid
          minColWidth={`min(100%, ${Math.max(150, 7.5 * longest + 28)}px)`}
          spacing="sm"
          verticalSpacing="xs"
        >
          {setup.columns
            .filter(({ name }) => name in person.values)
            .map(({ name, kind, categories }) => {
              const [own, cell] = [person.values[name], person.cells[name]];
              const value = name in typed ? typed[name] : own;
              const set = (next: string | number | null) => setTyped({ ...typed, [name]: next });
              const shared = {
                label: <Breakable text={name} />,
                placeholder: spelled(null),
                description: spelled(value) !== spelled(cell) && `In the file: ${spelled(cell)}`,
              };
              return kind === "numeric" ? (
                <NumberField
                  key={name}
                  {...shared}
                  value={(value ?? undefined) as number | undefined}
                  onChange={(number) => set(number ?? null)}
                />
              ) : (
                <Autocomplete
                  key={name}
                  {...shared}
                  description={
                    shared.description ||
                    (String(value).length > FITS_A_PHONE && (
                      <Text span inherit hiddenFrom="xs">
                        {value}
                      </Text>
                    ))
                  }
                  data={categories}
                  // A complete value would otherwise hide all the others.
                  filter={categories.includes(String(value)) ? ({ options }) => options : undefined}
                  value={String(value ?? "")}
                  onChange={(text) => set(text || null)}
                />
              );
            })}
        </SimpleGrid>
        {/* It stays in view, however many fields there are. */}
        <Box pos="sticky" bottom={8} mt="md" bg="var(--mantine-color-body)">
          <WhileReadable>
            {edits.length > 0 && (
              <Edited row={person.row} edits={JSON.stringify(edits)} onReset={() => setTyped({})} />
            )}
          </WhileReadable>
        </Box>
      </Form>
    </Section>
  );
}

function Edited({ row, edits, onReset }: { row: number; edits: string; onReset: () => void }) {
  const [settled] = useDebouncedValue(edits, 150);
  const query = useEdited(row, Object.fromEntries(JSON.parse(settled) as [string, never][]));
  const implied = Object.entries(query.data?.implied ?? {}).map(
    ([column, value]) => `${column} becomes ${String(value)}`,
  );
  const stale = settled !== edits || query.isPlaceholderData;
  return (
    <Paper
      p="sm"
      bg="var(--selected-background)"
      role="status"
      aria-label="With your edits"
      aria-busy={stale}
    >
      <Group justify="space-between">
        <div style={{ opacity: stale ? 0.5 : 1 }}>
          <Text size="xs" c="dimmed" mb={4}>
            With your edits{query.data && `, in the group ${query.data.group}`}
          </Text>
          {query.data && <ResultLine result={query.data.result} large />}
        </div>
        <Button size="xs" variant="default" onClick={onReset}>
          Undo edits
        </Button>
      </Group>
      {query.data && query.data.unseen.length > 0 && (
        <Text size="xs" mt={4}>
          The model does not know this {formatList(query.data.unseen)}, so it counts as missing.
        </Text>
      )}
      {implied.length > 0 && (
        <Text size="xs" mt={4}>
          A row has one category, so {formatList(implied)}.
        </Text>
      )}
      <FormError error={query.error} />
    </Paper>
  );
}
