import { ModelledData } from "../train/ModelledData";
import { StudyForm } from "./StudyForm";

export default function NewStudyPage() {
  return (
    <ModelledData
      title="Run a study"
      description="Which kind of fairness can you have, and at what price? A study tries an intervention for each of the three criteria, and tests what it gains, costs and hurts."
      form={StudyForm}
    />
  );
}
