import { Select } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { useCurrentRun } from "@/api/runs";
import { EstimateValue } from "@/components/EstimateValue";
import { INDIVIDUAL_METRICS } from "@/components/runs/runs";
import { Section } from "@/components/Section";
import { Stat, StatGrid } from "@/components/Stat";
import { TermLabel } from "@/components/TermLabel";
import type { Estimate } from "@/lib/estimate";
import { humanize } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import { type Distance, useMetrics } from "../api";
import { JobResult } from "../JobResult";

const DISTANCES: Distance[] = ["gower", "euclidean", "manhattan", "mahalanobis"];

export function MetricsSection() {
  const { run } = useCurrentRun();
  const [params, update] = useUrlParams();
  const distance = DISTANCES.find((name) => name === params.get("distance")) ?? "gower";
  return (
    <Section
      title="Are similar people treated alike?"
      description="Means over test rows, with 95% intervals. Values under different distances cannot be compared."
      actions={
        <Select
          aria-label="Distance"
          allowDeselect={false}
          data={DISTANCES.map((value) => ({ value, label: `${humanize(value)} distance` }))}
          value={distance}
          onChange={(value) => update({ distance: value })}
        />
      }
    >
      {distance === "gower" ? <Figures metrics={run.metrics} /> : <Measured distance={distance} />}
    </Section>
  );
}

function Measured({ distance }: { distance: Distance }) {
  return (
    <JobResult query={useMetrics(distance)}>
      {({ metrics }) => <Figures metrics={metrics} />}
    </JobResult>
  );
}

function Figures({ metrics }: { metrics: Record<string, Estimate> }) {
  const glossary = useGlossary();
  return (
    <StatGrid>
      {INDIVIDUAL_METRICS.map((id) => (
        <Stat key={id} label={<TermLabel id={id} />} note={glossary.term(id)?.meaning}>
          <EstimateValue estimate={metrics[id]} large />
        </Stat>
      ))}
    </StatGrid>
  );
}
