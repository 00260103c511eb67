import { SimpleGrid, Text, Title } from "@mantine/core";

import { Section } from "@/components/Section";

const POINTS = {
  "No cause is missing":
    "The effects assume that every common cause of the group, the mediators and the outcome is in the table. No test can confirm that. A mediator that is missing shows up as a direct effect.",
  "Directions come from you":
    "Data can show that two columns are linked, but seldom which one causes the other. Dashed edges could point either way, and no effect depends on them.",
  "The drawing is a simplification":
    "It finds links that rise or fall steadily, and can miss others. A missing edge does not show that there is no influence.",
  "It is not a verdict":
    "Whether a path is acceptable is a question of policy and law. Neither an effect nor its absence proves how anyone was treated.",
};

export function Assumptions() {
  return (
    <Section title="What this assumes, and what it cannot prove">
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 4 }} spacing="lg">
        {Object.entries(POINTS).map(([title, text]) => (
          <div key={title}>
            <Title order={3}>{title}</Title>
            <Text size="sm" c="dimmed" mt={4}>
              {text}
            </Text>
          </div>
        ))}
      </SimpleGrid>
    </Section>
  );
}
