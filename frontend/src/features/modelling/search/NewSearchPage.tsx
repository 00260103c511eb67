import { ModelledData } from "../train/ModelledData";
import { SearchForm } from "./SearchForm";

export default function NewSearchPage() {
  return (
    <ModelledData
      title="Search for the best model"
      description="Name the largest gap that you accept. The search tries learners, methods and their strengths, and gives you the most accurate model that stays within it."
      form={SearchForm}
    />
  );
}
