import { ModelledData } from "./ModelledData";
import { TrainingForm } from "./TrainingForm";

export default function TrainPage() {
  return (
    <ModelledData
      title="Train a baseline"
      description="A model without any mitigation. Every method that you try next is measured against it, on the same test rows."
      form={TrainingForm}
    />
  );
}
