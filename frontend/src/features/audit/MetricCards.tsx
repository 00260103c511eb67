import { Stack, Text } from "@mantine/core";

import { EstimateValue } from "@/components/EstimateValue";
import { Stat, StatGrid } from "@/components/Stat";
import { TermLabel } from "@/components/TermLabel";

import type { Audit } from "./api";
import { IntervalGauge, type Scale } from "./IntervalGauge";

function scales({ spec: { roles, tolerances } }: Audit): Record<string, Scale> {
  const { gap = 0, ratio = 1 } = tolerances ?? {};
  return {
    disparate_impact: { ideal: 1, spans: [0], tolerated: [ratio, 1 / ratio] },
    statistical_parity_difference:
      roles.problem === "regression"
        ? { ideal: 0, spans: [] }
        : { ideal: 0, spans: [-0.2, 0.2], tolerated: [-gap, gap] },
    consistency: { ideal: 1, spans: [0.5] },
    coefficient_of_variation: { ideal: 0, spans: [1] },
  };
}

export function HeadlineMetrics({ audit }: { audit: Audit }) {
  return (
    <StatGrid>
      {Object.entries(scales(audit)).map(([id, scale]) => {
        const estimate = audit.metrics[id];
        if (!estimate && id !== "consistency") return null;
        return (
          <Stat
            key={id}
            label={<TermLabel id={id} />}
            note={
              estimate?.value != null && (
                <Stack gap={6}>
                  <IntervalGauge estimate={estimate} scale={scale} />
                  <Text size="sm">{audit.captions[id]}</Text>
                </Stack>
              )
            }
          >
            <EstimateValue large estimate={estimate ?? { value: null, reason: audit.absent[id] }} />
          </Stat>
        );
      })}
    </StatGrid>
  );
}
