import { Badge, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { UserSearch } from "lucide-react";

import { useCurrentRun } from "@/api/runs";
import { Section } from "@/components/Section";
import { SideBySide } from "@/components/SideBySide";
import { EmptyState, Loaded } from "@/components/states";
import { formatNumber } from "@/lib/format";

import { rowName, useChosenRow } from "../address";
import { type Inspection, type Setup, useInspection } from "../api";
import { PeopleTable } from "../PeopleTable";
import { ResultLine } from "../results";
import { CounterfactualSection } from "./CounterfactualSection";
import { DriversChart } from "./DriversChart";
import { RecourseSection } from "./RecourseSection";
import { ValuesEditor } from "./ValuesEditor";

export function PersonView({ setup }: { setup: Setup }) {
  const row = useChosenRow();
  if (row !== undefined) return <ChosenPerson key={row} row={row} setup={setup} />;
  return (
    <Paper withBorder>
      <EmptyState
        icon={UserSearch}
        title="Nobody is chosen yet"
        description="Click a point on the map, filter by values, or enter a row number above."
      />
    </Paper>
  );
}

function ChosenPerson({ row, setup }: { row: number; setup: Setup }) {
  return (
    <Loaded query={useInspection(row)}>
      {(person) => (
        <Stack>
          <Heading person={person} />
          <SideBySide first={6} level>
            <ValuesEditor person={person} setup={setup} />
            <DriversChart person={person} />
          </SideBySide>
          <Section
            title="Nearest neighbors"
            description="The most similar test rows, leaving the sensitive columns aside. Inputs that differ are bold."
          >
            <PeopleTable
              label="Neighbors"
              reference={person}
              people={person.neighbors}
              columns={setup.columns}
            />
          </Section>
          <CounterfactualSection person={person} setup={setup} />
          <RecourseSection person={person} setup={setup} />
        </Stack>
      )}
    </Loaded>
  );
}

function Heading({ person }: { person: Inspection }) {
  const { run, spec } = useCurrentRun();
  const target = spec.experiment.roles.target ?? "";
  const cutoff =
    run.cutoff === null ? "" : ` · Favorable from a score of ${formatNumber(run.cutoff)}`;
  return (
    <Paper withBorder p="lg">
      <Group justify="space-between">
        <div>
          <Group gap="xs">
            <Title order={2} fz={22}>
              {rowName(person.row)}
            </Title>
            <Badge color={person.tested ? "gray" : "yellow"}>
              {person.tested ? "Test row" : "The model was trained on this row"}
            </Badge>
          </Group>
          <Text size="sm" c="dimmed">
            Group: {person.group} · Recorded {target}: {person.cells[target]}
            {cutoff}
          </Text>
        </div>
        <ResultLine result={person.result} large />
      </Group>
    </Paper>
  );
}
