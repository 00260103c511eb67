import { Box, CloseButton, Group, Select, SimpleGrid, Slider, Text } from "@mantine/core";
import { Plus } from "lucide-react";

import { useGlossary } from "@/api/glossary";
import { Section } from "@/components/Section";
import { TermLabel } from "@/components/TermLabel";

import type { Weights } from "../api";
import { HEAVIEST, withCriterion } from "./comparison";

interface Props {
  weights: Weights;
  available: string[];
  onChange: (weights: Weights) => void;
}

export function WeightSliders({ weights, available, onChange }: Props) {
  const glossary = useGlossary();
  const entries = Object.entries(weights);
  const unused = available.filter((id) => !(id in weights));
  const groupOf = (id: string) =>
    glossary.term(id)?.kind === "notion" || id === "consistency" ? "Fairness" : "Utility";
  return (
    <Section title="Weights" description={`From 0 (ignored) to ${HEAVIEST}.`}>
      <SimpleGrid minColWidth="min(100%, 230px)" autoFlow="auto-fit">
        {entries.map(([id, weight]) => (
          <Box key={id}>
            <Group gap={4} wrap="nowrap" mb={4}>
              <Text component="div" size="sm" fw={500} flex={1}>
                <TermLabel id={id} />
              </Text>
              <Text size="sm" fw={650}>
                {weight}
              </Text>
              <CloseButton
                size="sm"
                aria-label={`Remove ${glossary.title(id)}`}
                disabled={entries.length === 1}
                onClick={() =>
                  onChange(Object.fromEntries(entries.filter(([other]) => other !== id)))
                }
              />
            </Group>
            <Slider
              thumbLabel={`Weight of ${glossary.title(id)}`}
              label={null}
              max={HEAVIEST}
              value={weight}
              onChange={(moved) => moved !== weight && onChange({ ...weights, [id]: moved })}
            />
          </Box>
        ))}
      </SimpleGrid>
      <Select
        aria-label="Add a criterion"
        placeholder="Add a criterion"
        leftSection={<Plus size={14} />}
        data={["Fairness", "Utility"].map((group) => ({
          group,
          items: unused
            .filter((id) => groupOf(id) === group)
            .map((id) => ({ value: id, label: glossary.title(id) })),
        }))}
        value={null}
        onChange={(id) => id && onChange(withCriterion(weights, id))}
      />
    </Section>
  );
}
