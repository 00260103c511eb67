import { Anchor, Button } from "@mantine/core";
import { ListOrdered } from "lucide-react";
import { Link } from "react-router";

import { PageHeader } from "@/components/PageHeader";
import { ReportActions } from "@/components/ReportActions";
import { RouteTabs } from "@/components/RouteTabs";
import { comparisonPath } from "@/lib/analyses";
import { formatDate, plural } from "@/lib/format";

import { experimentKey, useCurrentExperiment } from "./api";
import { FollowedJob } from "./FollowedJob";

export default function ExperimentPage() {
  const { id, name, dataset_id, dataset_name, created_at, plan, runs, jobs } =
    useCurrentExperiment();
  return (
    <>
      <PageHeader
        title={name}
        trail={[{ label: "History", to: "/history" }]}
        description={
          <>
            <Anchor component={Link} to={`/data/${dataset_id}`} inherit underline="always">
              {dataset_name}
            </Anchor>{" "}
            · {plural(plan.train_rows, "training row")} · {plural(plan.test_rows, "test row")} ·{" "}
            {formatDate(created_at)}
          </>
        }
        actions={
          <>
            {runs.length > 1 && (
              <Button
                component={Link}
                to={comparisonPath(runs.map((run) => run.id))}
                variant="default"
                leftSection={<ListOrdered size={16} />}
              >
                Rank these runs
              </Button>
            )}
            {runs.length > 0 && <ReportActions analysisId={id} />}
          </>
        }
      />
      {jobs
        .filter(({ state }) => state !== "done")
        .map((job) => (
          <FollowedJob key={job.id} stored={job} refreshes={experimentKey(id)} />
        ))}
      <RouteTabs />
    </>
  );
}
