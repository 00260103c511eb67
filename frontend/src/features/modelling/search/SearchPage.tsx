import { Anchor, Button, Grid, Paper, Stack } from "@mantine/core";
import { Hourglass, ListOrdered } from "lucide-react";
import { Link } from "react-router";

import { isUnfinished } from "@/api/jobs";
import { PageHeader } from "@/components/PageHeader";
import { ReportActions } from "@/components/ReportActions";
import { SearchSettings } from "@/components/runs/SearchSettings";
import { Section } from "@/components/Section";
import { EmptyState } from "@/components/states";
import { comparisonPath } from "@/lib/analyses";
import { formatDate, plural } from "@/lib/format";
import { useUrlParams } from "@/lib/useUrlParams";

import { FollowedJob } from "../experiment/FollowedJob";
import { Answer } from "./Answer";
import { searchKey, useCurrentSearch } from "./api";
import { CandidatePanel } from "./CandidatePanel";
import { CandidatesTable } from "./CandidatesTable";
import { FrontierChart } from "./FrontierChart";
import { LeftOut } from "./LeftOut";

export default function SearchPage() {
  const search = useCurrentSearch();
  const { id, plan, candidates, jobs } = search;
  const [params, update] = useUrlParams();
  const wanted = Number(params.get("candidate") ?? search.chosen_number ?? search.frontier[0]);
  const selected = candidates.find(({ number }) => number === wanted) ?? candidates[0];
  const onSelect = (number: number) => update({ candidate: String(number) });
  const runIds = Object.values(search.runs).map((run) => run.id);
  return (
    <>
      <PageHeader
        title={search.name}
        trail={[{ label: "History", to: "/history" }]}
        description={
          <>
            Search on{" "}
            <Anchor component={Link} to={`/data/${search.dataset_id}`} inherit underline="always">
              {search.dataset_name}
            </Anchor>{" "}
            · {plural(candidates.length, "candidate")} · {formatDate(search.created_at)}
          </>
        }
        actions={
          search.baseline &&
          search.findings.length > 0 && (
            <>
              {runIds.length > 1 && (
                <Button
                  component={Link}
                  to={comparisonPath(runIds)}
                  variant="default"
                  leftSection={<ListOrdered size={16} />}
                >
                  Compare the runs
                </Button>
              )}
              <ReportActions analysisId={id} />
            </>
          )
        }
      />
      {jobs
        .filter(({ state }) => state !== "done")
        .map((job) => (
          <FollowedJob key={job.id} stored={job} refreshes={searchKey(id)} />
        ))}
      <Stack>
        <Answer search={search} />
        {selected ? (
          <>
            <Grid align="stretch">
              <Grid.Col span={{ base: 12, md: 8 }}>
                <Paper withBorder p="lg" h="100%">
                  <FrontierChart search={search} selected={selected} onSelect={onSelect} />
                </Paper>
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 4 }} display="grid">
                <CandidatePanel key={selected.number} search={search} candidate={selected} />
              </Grid.Col>
            </Grid>
            <CandidatesTable search={search} selected={selected} onSelect={onSelect} />
          </>
        ) : (
          jobs.some(isUnfinished) && (
            <Paper withBorder>
              <EmptyState
                icon={Hourglass}
                title="Searching"
                description="Each candidate appears here as soon as it has been validated."
              />
            </Paper>
          )
        )}
        <Section title="Settings">
          <SearchSettings spec={plan.spec} />
          <LeftOut options={plan.left_out} />
        </Section>
      </Stack>
    </>
  );
}
