import { Accordion, Alert, Paper, Stack, Text } from "@mantine/core";
import { TriangleAlert } from "lucide-react";

import type { Advice } from "@/api/advice";
import { Facts } from "@/components/Facts";
import { Section } from "@/components/Section";
import { SideBySide } from "@/components/SideBySide";
import { GoalConflicts } from "@/components/training/GoalConflicts";
import { formatList, humanize, plural } from "@/lib/format";
import type { StepProps } from "./choices";
import { MeasuresToWatch } from "./MeasuresToWatch";
import { MethodList } from "./MethodList";
import { SmallestChanges } from "./SmallestChanges";

interface Props extends StepProps {
  advice: Advice;
  datasetName: string | undefined;
}

export function ReviewStep({ vocabulary, advice, datasetName, choices, choose }: Props) {
  const titles = (ids: string[], nodes: { id: string; title: string }[]) =>
    formatList(ids.map((id) => nodes.find((node) => node.id === id)?.title ?? id));
  return (
    <Stack>
      <Paper withBorder p="lg">
        <Facts
          facts={[
            ["Data set", datasetName ?? "None"],
            ["Problem", humanize(choices.problem)],
            ["Goals", titles(choices.goals, vocabulary.goals)],
            ["Ruled out", titles(choices.avoid, vocabulary.concerns) || "Nothing"],
          ]}
        />
      </Paper>
      <GoalConflicts conflicts={advice.goal_conflicts} />
      {advice.cautions.map((caution) => (
        <Alert key={caution} color="orange" icon={<TriangleAlert size={18} />}>
          {caution}
        </Alert>
      ))}
      <SmallestChanges advice={advice} choices={choices} choose={choose} />
      <SideBySide first={8.5}>
        <Stack>
          {advice.methods.length > 0 && (
            <Section
              title="Recommended methods"
              description="Those that serve your goals most directly come first, then those with fewer drawbacks. Only a run on your data shows how well one works."
            >
              <MethodList methods={advice.methods} ranked />
            </Section>
          )}
          {advice.external.length > 0 && (
            <Section
              title="Also fitting, from your team"
              description="These are in your knowledge graph, but ForsetiML has no code to run them."
            >
              <MethodList methods={advice.external} />
            </Section>
          )}
          <Accordion variant="contained" order={2} keepMounted={false}>
            <Accordion.Item value="excluded" bg="var(--mantine-color-body)">
              <Accordion.Control>
                <Text fw={650}>{plural(advice.excluded.length, "method")} left out</Text>
                <Text size="sm" c="dimmed">
                  See why. After training you can still run one on purpose.
                </Text>
              </Accordion.Control>
              <Accordion.Panel>
                <MethodList methods={advice.excluded} />
              </Accordion.Panel>
            </Accordion.Item>
          </Accordion>
        </Stack>
        <MeasuresToWatch advice={advice} vocabulary={vocabulary} />
      </SideBySide>
    </Stack>
  );
}
