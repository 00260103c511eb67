import { Button, SimpleGrid, Stack } from "@mantine/core";
import { ChartSpline } from "lucide-react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { rolesPath } from "@/api/datasets";
import { LinesChart, pointsOf } from "@/components/charts/LinesChart";
import { Section } from "@/components/Section";
import { EmptyState } from "@/components/states";
import { estimateText } from "@/lib/estimate";
import { formatNumber, formatPercent, plural } from "@/lib/format";
import type { ViewProps } from "./api";
import { CutoffExplorer } from "./CutoffExplorer";

export function ScoresView({ stored, audit }: ViewProps) {
  const { curves, sweep } = audit;
  if (!curves) {
    return (
      <EmptyState icon={ChartSpline} title="No scores to show" description={audit.absent.curves}>
        <Button component={Link} to={rolesPath(stored.dataset_id)} variant="default">
          Name a score column
        </Button>
      </EmptyState>
    );
  }
  const notes = [
    curves.groups.length < audit.groups.length &&
      "Lines are drawn for the two compared groups and the largest others.",
    audit.absent.utility && `There are no calibration or ROC curves. ${audit.absent.utility}`,
  ];
  return (
    <Stack>
      {sweep && <CutoffExplorer stored={stored} audit={audit} sweep={sweep} />}
      <Section title="Curves by group" description={notes.filter(Boolean).join(" ")}>
        <Curves curves={curves} amounts={audit.spec.roles.problem === "regression"} />
      </Section>
    </Stack>
  );
}

function Curves({ curves, amounts }: { curves: Schemas["Curves"]; amounts: boolean }) {
  const { column, centers, groups } = curves;
  const observed = amounts ? formatNumber : formatPercent;
  return (
    <SimpleGrid minColWidth="min(100%, 420px)" autoFlow="auto-fit" spacing="xl">
      <LinesChart
        title="Distribution"
        description="Where each group's values lie. The outermost points also hold the outliers."
        x={{ label: column }}
        y={{ label: "Share of the group", format: formatPercent }}
        lines={groups.map(({ name, distribution }) => ({
          name,
          points: pointsOf(centers, distribution),
        }))}
      />
      {groups.some(({ calibration }) => calibration.length) && (
        <LinesChart
          title="Calibration"
          description="Lines that part show the same value meaning different things. Point at one for its interval: small groups stray by chance."
          diagonal={curves.diagonal ? "perfect calibration" : undefined}
          x={{ label: column }}
          y={{ label: curves.observed, format: observed }}
          lines={groups.map(({ name, calibration }) => ({
            name,
            points: calibration.map((point) => ({
              x: point.score,
              y: point.observed.value,
              text: `${estimateText(point.observed, observed)}, ${plural(point.n, "row")}`,
            })),
          }))}
        />
      )}
      {groups.some(({ roc }) => roc) && (
        <LinesChart
          title="ROC curves"
          description="The higher a line, the better the scores order that group."
          diagonal="a coin toss"
          x={{ label: "False positive rate", format: formatPercent }}
          y={{ label: "True positive rate", format: formatPercent }}
          lines={groups.map(({ name, roc }) => ({
            name: roc ? name : `${name} (one kind of outcome)`,
            points: pointsOf(roc?.false_positive_rate ?? [], roc?.true_positive_rate),
          }))}
        />
      )}
    </SimpleGrid>
  );
}
