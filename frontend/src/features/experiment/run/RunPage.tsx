import { useCurrentRun } from "@/api/runs";
import { PageHeader } from "@/components/PageHeader";
import { RouteTabs } from "@/components/RouteTabs";
import { RunBadges } from "@/components/runs/RunBadges";
import { analysisPath } from "@/lib/analyses";
import { formatCount, plural } from "@/lib/format";

export default function RunPage() {
  const { experiment, run, baseline } = useCurrentRun();
  return (
    <>
      <PageHeader
        title={run.title}
        trail={[
          { label: "History", to: "/history" },
          {
            label: experiment.name,
            to:
              analysisPath(experiment) +
              (baseline && experiment.kind === "experiment" ? `/results?run=${run.id}` : ""),
          },
        ]}
        description={
          <>
            Trained on {plural(run.train_rows, "row")} of {experiment.dataset_name}, and judged on{" "}
            {plural(run.test_rows, "other")}
            {run.test_people &&
              `, from ${formatCount(run.test_people)} people whom training never met`}
            .
            <RunBadges of={run} />
          </>
        }
      />
      <RouteTabs />
    </>
  );
}
