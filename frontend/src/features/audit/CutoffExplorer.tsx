import { Button, SimpleGrid, Slider, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { LinesChart, pointsOf } from "@/components/charts/LinesChart";
import { type DataColumn, DataTable } from "@/components/DataTable";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { Stat, StatGrid } from "@/components/Stat";
import { TermLabel } from "@/components/TermLabel";
import { valueText } from "@/lib/estimate";
import { type Format, formatNumber, formatPercent, quoted } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import { type Audit, type StoredAudit, useAuditAgain } from "./api";

type Sweep = Schemas["Sweep"];
type Series = (number | null)[];

interface Props {
  stored: StoredAudit;
  audit: Audit;
  sweep: Sweep;
}

/** The audit's own cutoff, or else the one that selects as many people as the file's decisions. */
function startingPlace({ cutoff, groups }: Audit, { cutoffs, overall }: Sweep): number {
  if (cutoff) return cutoffs.indexOf(cutoff.value);
  const selected = groups.reduce(
    (sum, { share, rates }) => sum + (share.value ?? 0) * (rates.selection_rate?.value ?? 0),
    0,
  );
  const misses = (overall.selection_rate ?? []).map((rate) => Math.abs((rate ?? 0) - selected));
  return misses.indexOf(Math.min(...misses));
}

export function CutoffExplorer({ stored, audit, sweep }: Props) {
  const glossary = useGlossary();
  const again = useAuditAgain(stored);
  const [params, update] = useUrlParams();
  const { cutoffs, overall, gaps } = sweep;
  const asked = cutoffs.map(String).indexOf(params.get("cutoff") ?? "");
  const place = asked < 0 ? startingPlace(audit, sweep) : asked;
  const cutoff = cutoffs[place];
  const { score, favorable_score } = audit.spec.roles;
  const rule = `${cutoff} or ${favorable_score === "low" ? "less" : "more"}`;
  const at = (series: Series | undefined, format: Format = formatPercent) =>
    valueText(series?.[place], format);
  const lines = (byId: Record<string, Series>) =>
    Object.entries(byId).map(([id, ys]) => ({
      name: glossary.title(id),
      points: pointsOf(cutoffs, ys),
    }));
  const x = { label: `Cutoff on ${score}` };
  const { unprivileged, privileged } = audit.pair;

  return (
    <Section
      title="Try another cutoff"
      description={
        audit.cutoff?.statement ??
        "What would happen if the scores alone decided. The rest of this audit judges the file's own decisions."
      }
      actions={
        audit.cutoff && (
          <Button
            variant="default"
            disabled={cutoff === stored.spec.cutoff}
            loading={again.isPending}
            onClick={() => again.mutate({ cutoff })}
          >
            Audit at this cutoff
          </Button>
        )
      }
    >
      <FormError error={again.error} />
      <div>
        <Text fw={600} mb="xs">
          Favorable: {score} of {rule}
        </Text>
        <Slider
          thumbLabel="Cutoff"
          thumbValueText={rule}
          label={null}
          max={Math.max(cutoffs.length - 1, 1)}
          value={place}
          onChange={(moved) => update({ cutoff: String(cutoffs[moved]) })}
        />
      </div>
      <StatGrid>
        <Stat label="People selected">{at(overall.selection_rate)}</Stat>
        {overall.accuracy && (
          <Stat label={<TermLabel id="accuracy" />}>{at(overall.accuracy)}</Stat>
        )}
        <Stat label="Statistical parity gap">{at(gaps.statistical_parity, formatNumber)}</Stat>
        {gaps.equal_opportunity && (
          <Stat label="Equal opportunity gap">{at(gaps.equal_opportunity, formatNumber)}</Stat>
        )}
        <Stat label={<TermLabel id="disparate_impact" />}>
          {at(sweep.disparate_impact, formatNumber)}
        </Stat>
      </StatGrid>
      <SimpleGrid minColWidth="min(100%, 420px)" autoFlow="auto-fit" spacing="xl">
        <LinesChart
          title="Gaps by cutoff"
          description="A gap also shrinks where nearly everyone gets the same decision."
          x={x}
          y={{ label: "Largest gap" }}
          lines={lines(gaps)}
          cutoff={cutoff}
        />
        <LinesChart
          title="All groups together"
          description="How many are selected and, with outcomes, how often that is right."
          x={x}
          y={{ label: "Rate", format: formatPercent }}
          lines={lines(overall)}
          cutoff={cutoff}
        />
      </SimpleGrid>
      <GroupRates groups={sweep.groups} at={at} />
      <Text size="xs" c="dimmed">
        Disparate impact is {quoted(unprivileged)} over {quoted(privileged)}.{" "}
        {sweep.groups.length < audit.groups.length &&
          `The table has these two and the largest others, ${sweep.groups.length} of ${audit.groups.length} groups. `}
        These values have no intervals, and a cutoff picked on these rows will do a little worse on
        new ones.
      </Text>
    </Section>
  );
}

function GroupRates({ groups, at }: Pick<Sweep, "groups"> & { at: (series?: Series) => string }) {
  const ids = Object.keys(groups[0]?.rates ?? {});
  return (
    <DataTable
      label="Rates at this cutoff"
      rows={groups}
      columns={[
        { title: "Group", cell: ({ name }) => name },
        ...ids.map((id): DataColumn<Sweep["groups"][number]> => ({
          title: <TermLabel id={id} />,
          right: true,
          cell: ({ rates }) => at(rates[id]),
        })),
      ]}
    />
  );
}
