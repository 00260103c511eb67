import { useState } from "react";

import { useDataset, useUpload } from "@/api/datasets";
import { useStartReview } from "@/api/reviews";
import { FileDrop } from "@/components/forms/FileDrop";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { TextLink } from "@/components/TextLink";
import type { Review } from "./api";

export function NewerFile({ review }: { review: Review }) {
  const [sent, setSent] = useState(0);
  const [upload, start] = [useUpload(setSent), useStartReview()];
  // A newer workbook's sheet is often named after its month.
  const options = { ...useDataset(review.dataset_id).data?.options, sheet: null };
  return (
    <Section
      title="Again next month"
      description="A newer file with the same columns is reviewed in the same way, and the review says what changed."
    >
      <FileDrop
        label="Drop a newer file here, or click to choose one"
        sent={upload.isPending || start.isPending ? sent : null}
        onFile={(file) => {
          start.reset();
          upload.mutate(
            { file, options },
            { onSuccess: ({ id }) => start.mutate({ dataset_id: id, after: review.id }) },
          );
        }}
      />
      <FormError error={upload.error ?? start.error} />
      {start.isError && (
        <TextLink to={`/data/${start.variables.dataset_id}/review`}>
          Answer the three questions for this file
        </TextLink>
      )}
    </Section>
  );
}
