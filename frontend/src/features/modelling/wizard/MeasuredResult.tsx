import { Anchor, Badge, Box, Group, Paper, Text } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { metricFormat } from "@/api/glossary";
import { EstimateValue } from "@/components/EstimateValue";
import type { Estimate } from "@/lib/estimate";
import { type Format, formatNumber, humanize } from "@/lib/format";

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
            Open the experiment
          </Anchor>
          <Group gap={6}>
            {measured.flags.map((flag) => (
              <Badge key={flag} color="orange" mt={4}>
                {humanize(flag)}
              </Badge>
            ))}
          </Group>
        </Box>
        <Shift
          label={`${measured.notion.title} gap`}
          before={measured.gap_before}
          after={measured.gap_after}
          format={formatNumber}
        />
        <Shift
          label={measured.utility.title}
          before={measured.utility_before}
          after={measured.utility_after}
          format={metricFormat(measured.utility.id)}
        />
      </Group>
    </Paper>
  );
}

function Shift(props: { label: string; before: Estimate; after: Estimate; format: Format }) {
  return (
    <Box>
      <Text size="xs" c="dimmed">
        {props.label}, before and after
      </Text>
      <Group gap="xs" wrap="nowrap">
        <EstimateValue estimate={props.before} format={props.format} />
        <ArrowRight size={14} aria-hidden />
        <EstimateValue estimate={props.after} format={props.format} />
      </Group>
    </Box>
  );
}
