import { Group, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useState } from "react";

import type { Schemas } from "@/api/client";
import { NameSelect } from "@/components/forms/NameSelect";
import { Section } from "@/components/Section";
import { Loaded } from "@/components/states";
import { formatList, formatSigned, quoted } from "@/lib/format";
import { type Inspection, type RowResult, type Setup, useCounterfactual } from "../api";
import { BLIND, ChangeList, GraphNote, ResultLine } from "../results";

export function CounterfactualSection({ person, setup }: { person: Inspection; setup: Setup }) {
  const [chosen, setChosen] = useState<string>();
  const query = useCounterfactual(person.row, chosen);
  const to = chosen ?? query.data?.to;
  const others = setup.groups.filter((group) => group !== person.group);
  return (
    <Section
      title="In another group"
      description={`Would the result differ if this person were in ${to ? `the group ${quoted(to)}` : "another group"}?`}
      actions={
        others.length > 1 && (
          <NameSelect
            aria-label="Other group"
            w={320}
            searchable
            allowDeselect={false}
            data={others}
            value={to ?? null}
            onChange={(group) => setChosen(group ?? undefined)}
          />
        )
      }
    >
      <Loaded query={query}>
        {({ actual, alone, carried, reason, held }) => (
          <>
            <SimpleGrid cols={{ base: 1, sm: 2 }}>
              <Side title="Only the group changed" actual={actual} side={alone} person={person}>
                {!setup.sees_group && BLIND}
              </Side>
              <Side title="With its effects carried" actual={actual} side={carried} person={person}>
                {reason ?? (movesAlone(alone, carried) && "No other value changes with the group.")}
              </Side>
            </SimpleGrid>
            <GraphNote setup={setup}>
              {held.length ? `Held fixed: ${formatList(held)}.` : undefined}
            </GraphNote>
          </>
        )}
      </Loaded>
    </Section>
  );
}

interface SideProps {
  title: string;
  actual: RowResult;
  side: Changed;
  person: Inspection;
  children: ReactNode;
}

function Side({ title, actual, side, person, children }: SideProps) {
  return (
    <Paper withBorder p="md" role="group" aria-label={title}>
      <Stack gap="sm">
        <Title order={3}>{title}</Title>
        {side && (
          <>
            <Group justify="space-between">
              <ResultLine result={side.result} large />
              <Text size="sm" fw={600}>
                {verdict(actual, side.result)}
              </Text>
            </Group>
            <Group gap="6px 28px">
              <ChangeList person={person} changes={side.changes} />
            </Group>
          </>
        )}
        {children && (
          <Text size="sm" c="dimmed">
            {children}
          </Text>
        )}
      </Stack>
    </Paper>
  );
}

type Changed = Schemas["ChangedRow"] | null;

const movesAlone = (alone: Changed, carried: Changed) =>
  alone && carried && Object.keys(carried.changes).every((column) => column in alone.changes);

function verdict(actual: RowResult, changed: RowResult): string {
  if (actual.favorable === null) return `Changes by ${formatSigned(changed.score - actual.score)}`;
  return actual.favorable === changed.favorable ? "The decision stays" : "The decision flips";
}
