import { useCurrentRun } from "@/api/runs";
import { NextStep } from "@/components/NextStep";
import type { Setup } from "../api";
import { FlipsSection } from "./FlipsSection";
import { GroupRecourseSection } from "./GroupRecourseSection";
import { MetricsSection } from "./MetricsSection";

export function GroupsView({ setup }: { setup: Setup }) {
  const { run } = useCurrentRun();
  return (
    <>
      <MetricsSection />
      {!setup.batch_note && (
        <>
          <FlipsSection setup={setup} />
          <GroupRecourseSection setup={setup} />
        </>
      )}
      <NextStep to={`/runs/${run.id}/use`} action="Decide new rows">
        If you can accept these differences, put the model to use.
      </NextStep>
    </>
  );
}
