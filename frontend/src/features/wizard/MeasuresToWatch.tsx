import { Box, Stack, Text, Title } from "@mantine/core";

import type { Advice, Vocabulary } from "@/api/advice";
import { useGlossary } from "@/api/glossary";
import { Section } from "@/components/Section";
import { TermLabel } from "@/components/TermLabel";

interface Props {
  advice: Advice;
  vocabulary: Vocabulary;
}

export function MeasuresToWatch({ advice, vocabulary }: Props) {
  return (
    <Section title="What to measure">
      {advice.intent.goals.map((goal) => (
        <Stack key={goal} gap={6}>
          <Title order={3}>{vocabulary.goals.find(({ id }) => id === goal)?.title}</Title>
          <Measures label="Notions" goal={goal} measures={advice.notions} />
          <Measures label="Metrics" goal={goal} measures={advice.metrics} />
        </Stack>
      ))}
      {advice.excluded_metrics.length > 0 && (
        <Stack gap={6}>
          <Title order={3}>Metrics left out</Title>
          {advice.excluded_metrics.map(({ id, title, why }) => (
            <Box key={id}>
              <Text size="sm">{title}</Text>
              <Text size="xs" c="dimmed">
                {why}
              </Text>
            </Box>
          ))}
        </Stack>
      )}
    </Section>
  );
}

function Measures(props: { label: string; goal: string; measures: Advice["metrics"] }) {
  const glossary = useGlossary();
  const measures = props.measures.filter(({ goals }) => goals.includes(props.goal));
  if (measures.length === 0) return null;
  return (
    <Box>
      <Text size="xs" c="dimmed">
        {props.label}
      </Text>
      {measures.map(({ id, title }) => (
        <Text key={id} component="div" size="sm">
          {glossary.term(id) ? <TermLabel id={id} /> : title}
        </Text>
      ))}
    </Box>
  );
}
