/** The parts of an audit beside its overview. */

import { Button, List, Stack, Text } from "@mantine/core";
import { ChartSpline } from "lucide-react";
import { Link } from "react-router";

import { rolesPath } from "@/api/datasets";
import { type Report, sectionOf } from "@/api/reports";
import { AllMeasures } from "@/components/report/AllMeasures";
import { Blocks, Charts, Sections } from "@/components/report/Blocks";
import { ResultTable } from "@/components/report/ResultTable";
import { Section } from "@/components/Section";
import { EmptyState } from "@/components/states";
import type { ViewProps } from "./api";
import { CutoffExplorer } from "./CutoffExplorer";
import { ImpactForm } from "./ImpactForm";

const tableOf = (report: Report, id: string) =>
  sectionOf(report, id).find((block) => block.kind === "table");

export function MeasuresView({ audit, report }: ViewProps) {
  return (
    <Stack>
      {Object.keys(audit.metrics).length ? (
        <AllMeasures report={report} assessment={audit} />
      ) : (
        <Sections report={report} ids={["classes", "absent"]} />
      )}
    </Stack>
  );
}

export function ScoresView({ stored, audit, report }: ViewProps) {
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
  const { utility } = audit.absent;
  return (
    <Stack>
      {sweep && <CutoffExplorer stored={stored} audit={audit} sweep={sweep} />}
      <Section
        title="Curves by group"
        description={utility && `There are no calibration or ROC curves. ${utility}`}
      >
        <Charts blocks={sectionOf(report, "curves")} />
      </Section>
    </Stack>
  );
}

export function SubgroupsView({ audit: { scan, absent }, report }: ViewProps) {
  return (
    <Stack>
      <Section title="Subgroups that stand out" description={absent.scan}>
        <ResultTable table={tableOf(report, "scan")} />
        {scan?.subgroups.length === 0 && (
          <Text size="sm">
            No part of the table has a confirmed wider gap. A small subgroup or a slight difference
            can escape the scan.
          </Text>
        )}
      </Section>
      <Section
        title="Proxies"
        description={absent.proxies ?? tableOf(report, "proxies")?.notes.join(" ")}
      >
        <Blocks blocks={sectionOf(report, "proxies").filter(({ kind }) => kind !== "table")} />
      </Section>
    </Stack>
  );
}

export function ImpactView(props: ViewProps) {
  const impact = props.audit.adverse_impact;
  const tables = sectionOf(props.report, "adverse_impact").filter((one) => one.kind === "table");
  return (
    <Stack>
      <ImpactForm {...props} />
      {tables.map((table) => (
        <Section key={table.title} title={table.title}>
          <ResultTable table={table} />
        </Section>
      ))}
      {impact && (
        <Section title="How these tables are made">
          <List size="sm" spacing={4}>
            {impact.choices.map((choice) => (
              <List.Item key={choice}>{choice}</List.Item>
            ))}
          </List>
        </Section>
      )}
    </Stack>
  );
}
