import { Alert, Box, Button, Stack, Text } from "@mantine/core";
import { FileJson, TriangleAlert, Workflow } from "lucide-react";
import { Link, useSearchParams } from "react-router";

import type { Schemas } from "@/api/client";
import { rolesPath, useDataset } from "@/api/datasets";
import { useJob } from "@/api/jobs";
import { Assumptions as Assumed } from "@/components/Assumptions";
import { FormError } from "@/components/forms/FormError";
import { NameSelect } from "@/components/forms/NameSelect";
import { JobProgress } from "@/components/JobProgress";
import { NextStep } from "@/components/NextStep";
import { Section } from "@/components/Section";
import { EmptyState, Loaded, LoadingState } from "@/components/states";
import { downloadBlob } from "@/lib/download";
import { usePathParam } from "@/lib/routing";
import { Assumptions } from "./Assumptions";
import { EffectsSection } from "./EffectsSection";
import { Findings } from "./Findings";
import { GraphSection } from "./GraphSection";
import { KnowledgeForm } from "./KnowledgeForm";
import { type Subject, useCausalView, useSaveSpec, type View } from "./useCausal";
import { summary } from "./wording";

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
            <Button component={Link} to={rolesPath(id)}>
              Choose roles
            </Button>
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
        return (
          <Stack>
            {spec && (
              <Section
                title="Where the gap comes from"
                actions={<Toolbar subject={subject} view={view} />}
              >
                <Box mih={50} maw={analysis ? 900 : undefined}>
                  {analysis && <Text>{summary(analysis, subject.runId !== null)}</Text>}
                  {view.outdated && (
                    <Text size="sm" c="dimmed" mt="xs">
                      {OUTDATED}
                    </Text>
                  )}
                  {view.conflict && <Conflict subject={subject} reason={view.conflict} />}
                  <JobProgress job={view.job ? (job ?? view.job) : undefined} />
                </Box>
                {analysis?.account && (
                  <Assumed rows={analysis.account} notices={analysis.notices} />
                )}
                <Findings subject={subject} spec={spec} analysis={analysis} />
              </Section>
            )}
            {spec && graph && <GraphSection subject={subject} spec={spec} graph={graph} />}
            {analysis && <EffectsSection subject={subject} analysis={analysis} />}
            <Section
              title={spec ? "What you know" : "Find the paths from the group to the outcome"}
              description="Data alone says little about what causes what. Whatever you state here binds the search for the graph."
            >
              <KnowledgeForm
                key={JSON.stringify(spec?.constraints)}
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
            <Assumptions />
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
        size="xs"
        w={320}
        allowDeselect={false}
        data={[
          { value: RECORDED, label: "The recorded outcome" },
          ...(runs.length ? runs : [none]),
        ]}
        value={subject.runId ?? RECORDED}
        onChange={(run) => setSearch(run && run !== RECORDED ? { run } : {})}
      />
      <Button
        size="xs"
        variant="default"
        leftSection={<FileJson size={15} />}
        disabled={!exported}
        onClick={save}
      >
        Export JSON
      </Button>
    </>
  );
}

function Conflict({ subject, reason }: { subject: Subject; reason: string }) {
  const save = useSaveSpec(subject);
  const blank = {
    constraints: {},
    added: [],
    removed: [],
    proxies: [],
    resolving: [],
    effort: null,
  };
  return (
    <Alert color="yellow" icon={<TriangleAlert size={18} />} title="The roles have changed">
      <Text size="sm">
        {reason} Change the roles back or lift the constraint below, or start afresh.
      </Text>
      <Button mt="sm" size="xs" variant="default" onClick={() => save.mutate(blank)}>
        Clear my constraints, edits and marks
      </Button>
      <FormError error={save.error} />
    </Alert>
  );
}
