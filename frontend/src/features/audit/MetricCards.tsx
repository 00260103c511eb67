import { Stack, Text } from "@mantine/core";

import { EstimateValue } from "@/components/EstimateValue";
import { Stat } from "@/components/Stat";
import { TermLabel } from "@/components/TermLabel";

import type { Audit } from "./api";
import { IntervalGauge, type Scale } from "./IntervalGauge";

function scales({ spec: { roles, tolerances, limits } }: Audit): Record<string, Scale> {
  const gap = limits?.statistical_parity?.gap ?? tolerances?.gap ?? 0;
  const ratio = limits?.statistical_parity?.ratio ?? tolerances?.ratio ?? 1;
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

/** Those of these metrics that the audit has, each against its ideal. */
export function MetricCards({ audit, ids }: { audit: Audit; ids: string[] }) {
  return Object.entries(scales(audit)).map(([id, scale]) => {
    const estimate = audit.metrics[id];
    if (!estimate || !ids.includes(id)) return null;
    return (
      <Stat
        key={id}
        label={<TermLabel id={id} />}
        note={
          estimate.value != null && (
            <Stack gap={6}>
              <IntervalGauge estimate={estimate} scale={scale} />
              <Text size="sm">{audit.captions[id]}</Text>
            </Stack>
          )
        }
      >
        <EstimateValue large estimate={estimate} />
      </Stat>
    );
  });
}
