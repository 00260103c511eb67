import { Anchor, Badge, Box, Group, Paper, Text } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { EstimateValue } from "@/components/EstimateValue";
import { FLAGS } from "@/components/runs/runs";

/** What a method did the last time that it ran on this data. */
export function MeasuredResult({ measured }: { measured: Schemas["Measurement"] }) {
  return (
    <Paper p="sm" bg="var(--page-background)">
      <Group gap="xl" align="flex-start" style={{ rowGap: 8 }}>
        <Box mr="auto">
          <Text size="sm" fw={600}>
            Measured on your data
          </Text>
          <Anchor component={Link} to={`/experiments/${measured.experiment_id}`} size="sm">
            {measured.experiment_name}
          </Anchor>
          <Group gap={6}>
            {measured.flags.map((flag) => (
              <Badge key={flag} color="orange" mt={4}>
                {FLAGS[flag as keyof typeof FLAGS].label}
              </Badge>
            ))}
          </Group>
        </Box>
        <Shift {...measured.fairness} />
        <Shift {...measured.utility} />
      </Group>
    </Paper>
  );
}

function Shift({ id, title, before, after }: Schemas["BeforeAndAfter"]) {
  const format = useGlossary().format(id);
  return (
    <Box>
      <Text size="xs" c="dimmed">
        {title}, before and after
      </Text>
      <Group gap="xs" wrap="nowrap">
        <EstimateValue estimate={before} format={format} />
        <ArrowRight size={14} aria-hidden />
        <EstimateValue estimate={after} format={format} />
      </Group>
    </Box>
  );
}
