import { useCurrentRun } from "@/api/runs";
import { AssessmentDetails } from "@/components/assessment/AssessmentDetails";

export default function MetricsTab() {
  const { run, baseline } = useCurrentRun();
  return <AssessmentDetails assessment={run} before={baseline ?? undefined} />;
}
