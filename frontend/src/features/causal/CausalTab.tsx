import { Alert, Button, Skeleton, Stack, Text } from "@mantine/core";
import { FileJson, TriangleAlert, Workflow } from "lucide-react";
import { useSearchParams } from "react-router";

import type { Schemas } from "@/api/client";
import { rolesPath, useDataset } from "@/api/datasets";
import { useJob } from "@/api/jobs";
import { FormError } from "@/components/forms/FormError";
import { NameSelect } from "@/components/forms/NameSelect";
import { JobProgress } from "@/components/JobProgress";
import { LinkButton } from "@/components/LinkButton";
import { NextStep } from "@/components/NextStep";
import { Blocks } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { ReportActions } from "@/components/ReportActions";
import { Section } from "@/components/Section";
import { StatGrid } from "@/components/Stat";
import { EmptyState, Loaded, LoadingState } from "@/components/states";
import { downloadBlob } from "@/lib/download";
import { formatList } from "@/lib/format";
import { usePathParam } from "@/lib/routing";
import { type Subject, useCausalView, useSaveSpec, type View } from "./api";
import { EffectsSection } from "./EffectsSection";
import { GraphSection } from "./GraphSection";
import { KnowledgeForm } from "./KnowledgeForm";

const OUTDATED =
  "This analysis was made under earlier defaults: every row counted as a person of its own, and no column was static unless marked. Learn the graph again to apply today's.";

export default function CausalTab() {
  const dataset = useDataset(usePathParam("datasetId"));
  return (
    <Loaded query={dataset}>
      {({ id, roles, columns }) =>
        roles && (roles.target ?? roles.decision) ? (
          <Workspace datasetId={id} roles={roles} profiles={columns} />
        ) : (
          <EmptyState
            icon={Workflow}
            title="Choose the roles first"
            description="Causal paths lead from a sensitive column to an outcome or a decision."
          >
            <LinkButton to={rolesPath(id)}>Choose roles</LinkButton>
          </EmptyState>
        )
      }
    </Loaded>
  );
}

function Workspace({
  datasetId,
  roles,
  profiles,
}: {
  datasetId: string;
  roles: Schemas["Roles"];
  profiles: Schemas["ColumnProfile"][];
}) {
  const subject = { datasetId, runId: useSearchParams()[0].get("run") };
  const query = useCausalView(subject);
  const job = useJob(query.data?.job?.id, () => void query.refetch()).data;
  const taken = [
    roles.target,
    roles.decision,
    roles.score,
    roles.person,
    roles.weight,
    roles.count,
    ...roles.sensitive,
    ...(roles.ignore ?? []),
  ];
  const columns = profiles.map(({ name }) => name).filter((name) => !taken.includes(name));
  if (query.isPlaceholderData) return <LoadingState />;
  return (
    <Loaded query={query}>
      {(view) => {
        const { spec, graph, analysis } = view;
        const premises = view.findings.filter(({ code }) => code === "premise");
        return (
          <Stack>
            {spec && (
              <Section
                title="Where the gap comes from"
                actions={<Toolbar subject={subject} view={view} />}
              >
                {view.outdated && (
                  <Text size="sm" c="dimmed">
                    {OUTDATED}
                  </Text>
                )}
                {view.conflict && <Conflict subject={subject} view={view} />}
                {view.job && <JobProgress job={job ?? view.job} />}
                {analysis ? (
                  <Answer subject={subject} view={view} />
                ) : (
                  <Skeleton h={200} animate={false} />
                )}
              </Section>
            )}
            {spec && graph && <GraphSection subject={subject} spec={spec} graph={graph} />}
            {analysis && <EffectsSection subject={subject} analysis={analysis} view={view} />}
            <Section
              title={spec ? "What you know" : "Find the paths from the group to the outcome"}
              description="Data alone says little about what causes what. Whatever you state here binds the search for the graph."
            >
              <KnowledgeForm
                subject={subject}
                roles={roles}
                profiles={profiles}
                outdated={view.outdated}
                columns={columns.filter(
                  (name) => !graph?.left_out[name] || spec?.constraints?.omitted?.includes(name),
                )}
                spec={spec}
              />
            </Section>
            {analysis && (
              <Section title="What this assumes, and what it cannot prove">
                <Findings findings={premises} />
              </Section>
            )}
            {analysis && (
              <NextStep to={`/modelling?dataset=${datasetId}`} action="Plan an experiment">
                Say what fair means here, and get the methods that can narrow the gap.
              </NextStep>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}

/** The findings that no other section shows, and the parts of the gap. */
function Answer({ subject, view }: { subject: Subject; view: View }) {
  const { spec, analysis, findings, figures } = view;
  const save = useSaveSpec(subject);
  const column = analysis?.revealing?.column ?? "";
  const omitted = [...(spec?.constraints?.omitted ?? []), column];
  const redo = (
    <Button
      size="xs"
      display="block"
      mt="xs"
      maw="100%"
      h="auto"
      py={7}
      styles={{ label: { whiteSpace: "normal" } }}
      loading={save.isPending}
      onClick={() => save.mutate({ constraints: { ...spec?.constraints, omitted } })}
    >
      Redo without {column}
    </Button>
  );
  const parts = Object.entries(figures).filter(([id]) => !analysis?.metrics[id]);
  return (
    <>
      <Findings
        led
        findings={findings.filter(({ code }) => code !== "premise" && code !== "paths")}
        action={({ code }) => code === "not_comparable" && redo}
      />
      <FormError error={save.error} />
      <StatGrid>
        {/* A finding says once why any of them is not defined. */}
        <Blocks
          blocks={parts.map(([, one]) => ({ ...one, estimate: { ...one.estimate, reason: null } }))}
        />
      </StatGrid>
    </>
  );
}

const RECORDED = "recorded";

function Toolbar({ subject, view }: { subject: Subject; view: View }) {
  const [, setSearch] = useSearchParams();
  const exported = view.analysis ?? view.graph;
  const save = () => {
    const text = JSON.stringify({ ...exported, run_id: subject.runId, spec: view.spec }, null, 2);
    downloadBlob(new Blob([text], { type: "application/json" }), "causal-analysis.json");
  };
  const runs = view.runs.map(({ id, title, experiment }) => ({
    value: id,
    label: `Decisions of ${title} (${experiment})`,
  }));
  const none = {
    value: "none",
    label: "Train a model with these roles to explain its decisions",
    disabled: true,
  };
  return (
    <>
      <NameSelect
        aria-label="What to explain"
        w={260}
        allowDeselect={false}
        data={[
          { value: RECORDED, label: "The recorded outcome" },
          ...(runs.length ? runs : [none]),
        ]}
        value={subject.runId ?? RECORDED}
        onChange={(run) => setSearch(run && run !== RECORDED ? { run } : {})}
      />
      <Button
        variant="default"
        leftSection={<FileJson size={16} />}
        disabled={!exported}
        onClick={save}
      >
        Export JSON
      </Button>
      {view.report_id && <ReportActions analysisId={view.report_id} />}
    </>
  );
}

function Conflict({ subject, view: { conflict, repair } }: { subject: Subject; view: View }) {
  const save = useSaveSpec(subject);
  return (
    <Alert color="yellow" icon={<TriangleAlert size={18} />} title="The roles have changed">
      <Text size="sm">
        {repair
          ? `What no longer fits them is ${formatList(repair.dropped)}. Change the roles back, or go on with all else that you stated.`
          : conflict}
      </Text>
      {repair && (
        <Button
          mt="sm"
          size="xs"
          variant="default"
          loading={save.isPending}
          onClick={() => save.mutate(repair.spec)}
        >
          Drop only what no longer fits
        </Button>
      )}
      <FormError error={save.error} />
    </Alert>
  );
}
