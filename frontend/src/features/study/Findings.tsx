import { Box, SimpleGrid, Text, Title } from "@mantine/core";

import { Section } from "@/components/Section";
import type { Study } from "./api";

export function Findings({ study: { findings } }: { study: Study }) {
  return (
    <Section title="What each gained, cost and hurt">
      <SimpleGrid component="dl" minColWidth={340} spacing="xl" verticalSpacing="md" m={0}>
        {findings.map(({ title, text }) => (
          <Box key={title}>
            <Title component="dt" order={3}>
              {title}
            </Title>
            <Text component="dd" size="sm" mt={2}>
              {text}
            </Text>
          </Box>
        ))}
      </SimpleGrid>
    </Section>
  );
}
