/** Everything that the wizard knows, kept in the URL. */

import { type Advice, type Intent, intentParams, readIntent, type Vocabulary } from "@/api/advice";

export const STEPS = ["problem", "goals", "limitations", "review"] as const;
export type Step = (typeof STEPS)[number];

export interface Choices extends Intent {
  dataset: string | null;
  step: Step;
  /** Whether the goals step asks the plain questions. */
  guided: boolean;
  answers: Record<string, string>;
}

export type Choose = (changes: Partial<Choices>) => void;

export function readChoices(params: URLSearchParams): Choices {
  const intent = readIntent(params);
  const step = STEPS.find((name) => name === params.get("step")) ?? "problem";
  return {
    ...intent,
    dataset: params.get("dataset"),
    step: intent.goals.length === 0 && step !== "problem" ? "goals" : step,
    guided: params.has("guided"),
    answers: Object.fromEntries(
      params.getAll("answer").map((answer) => answer.split(".") as [string, string]),
    ),
  };
}

/** The part that the training screen reads too. */
export function trainingParams(choices: Choices): URLSearchParams {
  const dataset = choices.dataset ? [["dataset", choices.dataset]] : [];
  return new URLSearchParams([...dataset, ...intentParams(choices)]);
}

export function choiceParams(choices: Choices): URLSearchParams {
  const params = trainingParams(choices);
  params.set("step", choices.step);
  if (choices.guided) params.set("guided", "1");
  for (const answer of Object.entries(choices.answers)) params.append("answer", answer.join("."));
  return params;
}

export const intentOf = ({ problem, goals, avoid, notion }: Choices): Intent => ({
  problem,
  goals,
  avoid,
  notion,
});

export interface StepProps {
  vocabulary: Vocabulary;
  advice: Advice | undefined;
  choices: Choices;
  choose: Choose;
}
