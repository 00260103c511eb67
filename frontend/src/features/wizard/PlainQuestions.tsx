import { Alert, Button, List, Radio, Stack, Text } from "@mantine/core";
import { Lightbulb } from "lucide-react";

import { useInterview } from "@/api/advice";
import { Loaded } from "@/components/states";
import { formatList } from "@/lib/format";
import type { StepProps } from "./choices";

export function PlainQuestions({ vocabulary, choices, choose }: StepProps) {
  const interview = useInterview({ problem: choices.problem, chosen: choices.answers });
  const goalTitle = (goal: string) => vocabulary.goals.find(({ id }) => id === goal)?.title ?? goal;
  return (
    <Loaded query={interview}>
      {({ questions, goals, notion, avoid, reasons }) => {
        // An answered question has the last word on whatever it can rule out.
        const settled = questions
          .filter(({ id }) => id in choices.answers)
          .flatMap(({ options }) => options.map((option) => option.avoid));
        const kept = choices.avoid.filter((id) => !settled.includes(id));
        return (
          <Stack gap="lg">
            {questions.map(({ id, text, help, options }) => (
              <Radio.Group
                key={id}
                label={text}
                labelProps={{ fw: 650 }}
                description={help}
                inputWrapperOrder={["label", "description", "input"]}
                value={choices.answers[id] ?? null}
                onChange={(answer) => choose({ answers: { ...choices.answers, [id]: answer } })}
              >
                <Stack gap={6} mt={8}>
                  {options.map((option) => (
                    <Radio key={option.id} value={option.id} label={option.label} />
                  ))}
                </Stack>
              </Radio.Group>
            ))}
            {goals.length === 0 ? (
              <Text size="sm" c="dimmed">
                Your answers do not point to a goal yet.
              </Text>
            ) : (
              <Alert
                icon={<Lightbulb size={18} />}
                title={`Your answers point to ${formatList(goals.map(goalTitle))}`}
              >
                <List size="sm" spacing={2}>
                  {reasons.map((reason) => (
                    <List.Item key={reason}>{reason}</List.Item>
                  ))}
                </List>
                <Button
                  mt="sm"
                  disabled={interview.isPlaceholderData}
                  onClick={() =>
                    choose({ goals, notion, avoid: [...kept, ...avoid], guided: false })
                  }
                >
                  Use these goals
                </Button>
              </Alert>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}
