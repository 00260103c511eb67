import { Alert, Divider, Group, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { SearchX, Timer } from "lucide-react";

import type { Schemas } from "@/api/client";
import { useCurrentRun } from "@/api/runs";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { LoadingState } from "@/components/states";
import { formatNumber } from "@/lib/format";
import { useRecourseSpec } from "../address";
import { type Inspection, type RecourseSpec, type Setup, useRecourse } from "../api";
import { RecourseForm } from "../RecourseForm";
import { ChangeList, EFFORT, Notes, ResultLine } from "../results";

export function RecourseSection({ person, setup }: { person: Inspection; setup: Setup }) {
  const { labels } = useCurrentRun();
  const [spec, save] = useRecourseSpec("recourse");
  if (setup.batch_note || person.result.favorable) {
    const description = setup.batch_note
      ? "No change can be promised to succeed, since the decision depends on the other rows."
      : "This person has the favorable decision already.";
    return <Section title="Recourse" description={description} />;
  }
  return (
    <Section
      title="Recourse"
      description={`Small changes that would get this person ${labels ? `the decision “${labels.favorable}”` : "a wanted prediction"}. They move the model's result, which does not prove that they would move the real outcome.`}
    >
      <RecourseForm columns={setup.columns} initial={spec} action="Find recourse" onSubmit={save} />
      {spec && <Options person={person} spec={spec} />}
    </Section>
  );
}

function Options({ person, spec }: { person: Inspection; spec: RecourseSpec }) {
  const { data, error } = useRecourse(person.row, spec);
  if (error) return <FormError error={error} />;
  if (!data) return <LoadingState label="Searching" />;
  const [found] = data.rows;
  if (!found) return <Alert color="teal">This person has the wanted result already.</Alert>;
  return (
    <>
      <Divider />
      {found.cut_short && (
        <Alert color="yellow" icon={<Timer size={18} />}>
          The time budget cut the search short. More seconds may find more, or easier, options.
        </Alert>
      )}
      {found.options.length ? (
        <SimpleGrid minColWidth="min(100%, 340px)">
          {found.options.map((option, index) => (
            <Option key={index} name={`Option ${index + 1}`} option={option} person={person} />
          ))}
        </SimpleGrid>
      ) : (
        <Alert color="gray" icon={<SearchX size={18} />} title="None found">
          No change that was tried succeeds within these limits. Allow more columns or wider bounds.
        </Alert>
      )}
      <Notes
        notes={[
          ...data.notes,
          ...(found.options.length
            ? [`The stored pipeline decided each option again, exactly as shown. ${EFFORT}`]
            : []),
        ]}
      />
    </>
  );
}

interface OptionProps {
  name: string;
  option: Schemas["RecourseOption"];
  person: Inspection;
}

function Option({ name, option: { changes, effort, score }, person }: OptionProps) {
  const { labels } = useCurrentRun();
  return (
    <Paper withBorder p="md" component="article" aria-label={name}>
      <Stack gap="xs" h="100%">
        <Group justify="space-between">
          <Title order={3}>{name}</Title>
          <Text size="sm" c="dimmed">
            Effort {formatNumber(effort)}
          </Text>
        </Group>
        <ChangeList person={person} changes={changes} />
        <Divider mt="auto" />
        <ResultLine result={{ score, favorable: labels ? true : null, chance: null }} large />
      </Stack>
    </Paper>
  );
}
