import type { Setup } from "../api";
import { FlipsSection } from "./FlipsSection";
import { GroupRecourseSection } from "./GroupRecourseSection";
import { MetricsSection } from "./MetricsSection";

export function GroupsView({ setup }: { setup: Setup }) {
  return (
    <>
      <MetricsSection />
      {!setup.batch_note && (
        <>
          <FlipsSection setup={setup} />
          <GroupRecourseSection setup={setup} />
        </>
      )}
    </>
  );
}
