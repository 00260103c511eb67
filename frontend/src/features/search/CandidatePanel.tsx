import { Button, Text } from "@mantine/core";
import { Save } from "lucide-react";

import type { Schemas } from "@/api/client";
import { isUnfinished } from "@/api/jobs";
import { type Fact, Facts } from "@/components/Facts";
import { FormError } from "@/components/forms/FormError";
import { LinkButton } from "@/components/LinkButton";
import { RunBadges } from "@/components/runs/RunBadges";
import { Section } from "@/components/Section";
import { FORMATS } from "@/lib/format";
import { type Candidate, type Search, useKeepCandidate } from "./api";

const STANDINGS: Record<Candidate["standing"], string> = {
  meets_limit: "It keeps the limit on validation rows.",
  lacks_margin: "It keeps the limit, but not with the confidence that you asked for.",
  over_limit: "It breaks the limit on validation rows.",
  other_rate: "It approves more or fewer people than are to be approved.",
  degenerate: "It decides nearly everyone alike, or no better than chance.",
  no_gap: "A group has too few rows of the kind that the gap needs.",
  failed: "It could not be fitted.",
};

interface Props {
  search: Search;
  candidate: Candidate;
  /** Its row in the table of candidates. */
  columns: Schemas["Column"][];
  cells: Schemas["ResultTable"]["rows"][0];
}

/** The selected candidate, and the way from it to a stored run. */
export function CandidatePanel({ search, candidate, columns, cells }: Props) {
  const keep = useKeepCandidate(search.id);
  const run = search.runs[candidate.number];
  const storing = search.jobs.some((job) => job.id === keep.data?.id && isUnfinished(job));
  const facts = columns.flatMap(({ title, unit }, at): Fact[] =>
    unit && typeof cells[at] === "number" ? [[title, FORMATS[unit](cells[at])]] : [],
  );
  return (
    <Section title={`#${candidate.number} ${candidate.title}`} description={candidate.settings}>
      <Text size="sm">{candidate.failure ?? STANDINGS[candidate.standing]}</Text>
      <RunBadges of={run ?? candidate} />
      <Facts facts={facts} />
      {run ? (
        <LinkButton to={`/runs/${run.id}`} variant="default" onward>
          Open this run
        </LinkButton>
      ) : (
        !candidate.failure && (
          <>
            <Button
              leftSection={<Save size={16} />}
              disabled={!search.baseline}
              loading={keep.isPending || storing}
              onClick={() => keep.mutate(candidate.number)}
            >
              Store as a run
            </Button>
            <Text size="xs" c="dimmed">
              {search.baseline
                ? "It is fitted on all training rows and judged on the test rows. Choose by the validation figures: the best of many test results looks better than it is."
                : "Possible once the search has finished."}
            </Text>
          </>
        )
      )}
      <FormError error={keep.error} />
    </Section>
  );
}
