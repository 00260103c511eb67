import type { Schemas } from "@/api/client";
import { useCurrentRun } from "@/api/runs";
import { IntervalChart } from "@/components/charts/IntervalChart";
import { DataTable } from "@/components/DataTable";
import { Section } from "@/components/Section";
import { formatCount, formatNumber, formatPercent, quoted } from "@/lib/format";
import { type Setup, useFlips } from "../api";
import { JobResult } from "../JobResult";
import { BLIND, GraphNote } from "../results";

const [ALONE, CARRIED] = ["Only the group changed", "With its effects carried"];

export function FlipsSection({ setup }: { setup: Setup }) {
  const { labels, run } = useCurrentRun();
  const measure = labels ? "Share whose decision flips" : "Mean change of the prediction";
  const direction = ({ change, gained, lost }: Schemas["GroupFlips"]["alone"]) =>
    change.value === null
      ? change.reason
      : `${formatCount(gained)} ${labels ? "gain" : "rise"}, ${formatCount(lost)} ${labels ? "lose" : "fall"}`;
  return (
    <Section
      title="Would the result differ in another group?"
      description={`The test rows of ${quoted(run.pair.privileged)} are moved to ${quoted(run.pair.unprivileged)}, and all others to ${quoted(run.pair.privileged)}.`}
    >
      <JobResult query={useFlips()}>
        {({ groups }) => (
          <>
            <IntervalChart
              title={measure}
              description={!setup.sees_group && BLIND}
              names={groups.map(({ group, to }) => `${group} → ${to}`)}
              axisLabel={measure}
              format={labels ? formatPercent : formatNumber}
              series={[
                { name: ALONE, estimates: groups.map((g) => g.alone.change) },
                { name: CARRIED, estimates: groups.map((g) => g.carried.change) },
              ]}
            />
            <DataTable
              label="Direction of the changes"
              rows={groups}
              columns={[
                { title: "Group", cell: ({ group, to }) => `${group} → ${to}` },
                { title: "Rows moved", cell: ({ rows }) => formatCount(rows) },
                { title: ALONE, minWidth: 140, cell: ({ alone }) => direction(alone) },
                { title: CARRIED, minWidth: 140, cell: ({ carried }) => direction(carried) },
              ]}
            />
            <GraphNote setup={setup}>The intervals cover only the sampling of rows.</GraphNote>
          </>
        )}
      </JobResult>
    </Section>
  );
}
