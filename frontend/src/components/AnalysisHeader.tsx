import { ListOrdered } from "lucide-react";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { comparisonPath } from "@/lib/analyses";
import { formatDate } from "@/lib/format";
import { LinkButton } from "./LinkButton";
import { PageHeader } from "./PageHeader";
import { ReportActions } from "./ReportActions";
import { TextLink } from "./TextLink";

interface Props {
  analysis: Schemas["AnalysisHeader"];
  facts: string[];
  /** With two or more, they can be ranked. */
  runIds?: string[];
  /** Whether it has a report yet. */
  reportable: boolean;
  actions?: ReactNode;
}

/** The head of an experiment's, a search's or a study's page. */
export function AnalysisHeader({ analysis, facts, runIds = [], reportable, actions }: Props) {
  const { id, name, dataset_id, dataset_name, created_at } = analysis;
  return (
    <PageHeader
      title={name}
      trail={[{ label: "History", to: "/history" }]}
      description={
        <>
          <TextLink to={`/data/${dataset_id}`}>{dataset_name}</TextLink> ·{" "}
          {[...facts, formatDate(created_at)].join(" · ")}
        </>
      }
      actions={
        <>
          {actions}
          {runIds.length > 1 && (
            <LinkButton to={comparisonPath(runIds)} variant="default" icon={ListOrdered}>
              Rank these runs
            </LinkButton>
          )}
          {reportable && <ReportActions analysisId={id} />}
        </>
      }
    />
  );
}
