import { Button, Grid, Group, Paper, Stack, Stepper, Text } from "@mantine/core";
import { ArrowLeft, ArrowRight } from "lucide-react";
import { useSearchParams } from "react-router";

import { useAdvice, useVocabulary } from "@/api/advice";
import { useDatasets } from "@/api/datasets";
import { LinkButton } from "@/components/LinkButton";
import { PageHeader } from "@/components/PageHeader";
import { Loaded } from "@/components/states";
import { GoalConflicts } from "@/components/training/GoalConflicts";
import { Workflows } from "@/components/training/ModelledData";
import {
  choiceParams,
  type Choices,
  type Choose,
  intentOf,
  readChoices,
  type Step,
  STEPS,
  trainingParams,
} from "./choices";
import { GoalsStep } from "./GoalsStep";
import { LimitationsStep } from "./LimitationsStep";
import { ProblemStep, trainingObstacle } from "./ProblemStep";
import { RemainingMethods } from "./RemainingMethods";
import { ReviewStep } from "./ReviewStep";

const LABELS: Record<Step, [string, string]> = {
  problem: ["Problem", "Data and what to predict"],
  goals: ["Fairness goals", "What you care about"],
  limitations: ["Limitations", "What you cannot accept"],
  review: ["Review", "Methods and metrics"],
};

export default function WizardPage() {
  const [params, setParams] = useSearchParams();
  const datasets = useDatasets();
  const vocabulary = useVocabulary();
  const asked = readChoices(params);
  const dataset = datasets.data?.find(({ id }) => id === asked.dataset);
  const problem = params.has("problem")
    ? asked.problem
    : (dataset?.roles?.problem ?? asked.problem);
  const choices: Choices = { ...asked, problem };
  // The live count needs nothing from the data, and is quicker without it.
  const advice = useAdvice(intentOf(choices), choices.step === "limitations" ? null : dataset?.id);

  const choose: Choose = (changes) => {
    const chosen = choiceParams({ ...choices, ...changes });
    // A quick click must not fix the problem type before the data set's own is known.
    if (datasets.isFetching && !params.has("problem") && !changes.problem) chosen.delete("problem");
    // Only a move between steps earns an entry in the browser's history.
    setParams(chosen, {
      replace: !changes.step,
      preventScrollReset: !changes.step,
      flushSync: true,
    });
  };

  const position = STEPS.indexOf(choices.step);
  const [previous, next] = [STEPS[position - 1], STEPS[position + 1]];
  // Moving on from the questions would silently drop answers that have not become goals yet.
  const answering = choices.step === "goals" && choices.guided;
  const reachable = (step: number) => step <= 1 || (choices.goals.length > 0 && !answering);
  const obstacle = trainingObstacle(dataset, problem);
  const hint = answering ? "Use the goals below the questions to go on." : !next && obstacle;
  const current = choices.goals.length > 0 ? advice.data : undefined;
  const withCount = choices.step === "goals" || choices.step === "limitations";

  return (
    <>
      <PageHeader
        title="Plan an experiment"
        description="Say what you care about and what you cannot accept, and get the metrics to watch and the methods to try."
        actions={<Workflows params={trainingParams(choices)} />}
      />
      <Stack>
        <Paper withBorder px="lg" py="md">
          <Stepper
            size="sm"
            wrap={false}
            active={position}
            onStepClick={(step) => choose({ step: STEPS[step] })}
          >
            {STEPS.map((step, index) => (
              <Stepper.Step
                key={step}
                label={LABELS[step][0]}
                description={LABELS[step][1]}
                allowStepSelect={reachable(index)}
                allowStepClick={reachable(index)}
                disabled={!reachable(index)}
              />
            ))}
          </Stepper>
        </Paper>

        <Grid>
          <Grid.Col span={{ base: 12, sm: withCount ? 8.5 : 12 }}>
            {choices.step === "problem" && (
              <Loaded query={datasets}>
                {(all) => <ProblemStep datasets={all} choices={choices} choose={choose} />}
              </Loaded>
            )}
            {withCount && (
              <Loaded query={vocabulary}>
                {(words) => {
                  const Body = choices.step === "goals" ? GoalsStep : LimitationsStep;
                  return (
                    <Body vocabulary={words} advice={current} choices={choices} choose={choose} />
                  );
                }}
              </Loaded>
            )}
            {choices.step === "review" && (
              <Loaded query={vocabulary}>
                {(words) => (
                  <Loaded query={advice} label="Asking the knowledge graph">
                    {(answer) => (
                      <ReviewStep
                        vocabulary={words}
                        advice={answer}
                        datasetName={dataset?.name}
                        choices={choices}
                        choose={choose}
                      />
                    )}
                  </Loaded>
                )}
              </Loaded>
            )}
          </Grid.Col>
          {withCount && (
            <Grid.Col span={{ base: 12, sm: 3.5 }}>
              <Stack>
                {current && choices.step === "goals" && (
                  <GoalConflicts conflicts={current.goal_conflicts} />
                )}
                <RemainingMethods query={advice} choices={choices} choose={choose} />
              </Stack>
            </Grid.Col>
          )}
        </Grid>

        <Paper withBorder px="lg" py="sm" pos="sticky" bottom={0} shadow="sm" style={{ zIndex: 5 }}>
          <Group justify="flex-end">
            {previous && (
              <Button
                variant="default"
                mr="auto"
                leftSection={<ArrowLeft size={16} />}
                onClick={() => choose({ step: previous })}
              >
                Back
              </Button>
            )}
            {hint && (
              <Text size="sm" c="dimmed">
                {hint}
              </Text>
            )}
            {next || obstacle ? (
              <Button
                rightSection={<ArrowRight size={16} />}
                disabled={!reachable(position + 1)}
                onClick={() => choose({ step: next ?? "problem" })}
              >
                {next ? "Continue" : "Choose data"}
              </Button>
            ) : (
              <LinkButton to={`/modelling/train?${trainingParams(choices)}`} onward>
                Set up training
              </LinkButton>
            )}
          </Group>
        </Paper>
      </Stack>
    </>
  );
}
