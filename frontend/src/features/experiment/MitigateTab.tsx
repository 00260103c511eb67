import { Button, Stack, Text } from "@mantine/core";
import { Play } from "lucide-react";
import { useState } from "react";

import { useAdvice } from "@/api/advice";
import { useCatalog } from "@/api/catalog";
import { useGlossary } from "@/api/glossary";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { ErrorState, LoadingState } from "@/components/states";
import { TextLink } from "@/components/TextLink";
import { GoalConflicts } from "@/components/training/GoalConflicts";
import { formatList, plural } from "@/lib/format";
import { useDraft } from "@/lib/useDraft";
import { type Step, useApplyMitigations, useCurrentExperiment } from "./api";
import { ChainBuilder } from "./ChainBuilder";
import { type Candidate, MethodRow } from "./MethodRow";

export default function MitigateTab() {
  const experiment = useCurrentExperiment();
  const glossary = useGlossary();
  const { methods } = useCatalog();
  const { roles, goals = [], avoid, notion } = experiment.spec;
  const problem = roles.problem ?? "classification";
  const advice = useAdvice({ problem, goals, avoid, notion }, experiment.dataset_id);
  const applyAll = useApplyMitigations(experiment.id);
  const [edited, setEdited] = useDraft<Record<string, Step | undefined>>("methods", experiment.id);
  const [showOthers, setShowOthers] = useState(false);
  if (advice.isLoading) return <LoadingState label="Asking the knowledge graph" />;

  const advised = [...(advice.data?.methods ?? []), ...(advice.data?.excluded ?? [])];
  const place = (id: string) => advised.findIndex((one) => one.id === id);
  const candidates = methods
    .filter(({ traits }) => problem in traits.aims)
    .toSorted((first, second) => place(first.id) - place(second.id))
    .map((method): Candidate => {
      const its = advised[place(method.id)];
      const aims = method.traits.aims[problem] ?? [];
      return {
        method,
        aims,
        advice: its,
        edited: Boolean(edited?.[method.id]),
        step: edited?.[method.id] ?? { method: method.id, notion: its?.notion },
      };
    });
  const isRecommended = ({ method }: Candidate) =>
    !advice.data || advice.data.methods.some(({ id }) => id === method.id);
  const recommended = candidates.filter(isRecommended);
  const others = candidates.filter((candidate) => !isRecommended(candidate));
  const ready = experiment.runs.length > 0;
  const row = (candidate: Candidate) => (
    <MethodRow
      key={candidate.method.id}
      candidate={candidate}
      experiment={experiment}
      excluded={!isRecommended(candidate)}
      onChange={(step) => setEdited({ ...edited, [candidate.method.id]: step })}
    />
  );

  return (
    <Stack>
      {advice.isError && <ErrorState error={advice.error} onRetry={() => void advice.refetch()} />}
      <GoalConflicts conflicts={advice.data?.goal_conflicts ?? []} />
      <Section
        title={advice.data ? "Recommended methods" : "Methods"}
        description={
          advice.data ? (
            `${plural(recommended.length, "method")} for ${formatList(goals.map(glossary.title))}, best first. Each runs on the baseline's split, and the defaults are a good start.`
          ) : (
            <>
              Every method for {problem}.{" "}
              <TextLink to={`/modelling?dataset=${experiment.dataset_id}`}>
                Choose fairness goals
              </TextLink>{" "}
              to get advice.
            </>
          )
        }
        actions={
          <Button
            leftSection={<Play size={16} />}
            disabled={!ready || !recommended.length}
            loading={applyAll.isPending}
            onClick={() => applyAll.mutate(recommended.map(({ step }) => [step]))}
          >
            {advice.data ? "Apply all recommended" : "Apply all"}
          </Button>
        }
      >
        {!ready && <Text size="sm">Methods can be applied once the baseline is trained.</Text>}
        <FormError error={applyAll.error} />
        {recommended.length ? (
          <div>{recommended.map(row)}</div>
        ) : (
          <Text size="sm">
            Every method has something that you ruled out. You can still run one on purpose, below.
          </Text>
        )}
      </Section>
      <ChainBuilder candidates={candidates} isRecommended={isRecommended} experiment={experiment} />
      {others.length > 0 && (
        <Section
          title="Not recommended"
          description={`${plural(others.length, "method has", "methods have")} something that you ruled out, or serve other goals. You can still run one on purpose.`}
          actions={
            <Button
              variant="default"
              aria-expanded={showOthers}
              onClick={() => setShowOthers(!showOthers)}
            >
              {showOthers ? "Hide them" : "Show them"}
            </Button>
          }
        >
          {showOthers && <div>{others.map(row)}</div>}
        </Section>
      )}
    </Stack>
  );
}
