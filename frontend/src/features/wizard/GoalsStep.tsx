import { Badge, SegmentedControl, Select, SimpleGrid } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { Section } from "@/components/Section";
import { toggled } from "@/lib/toggled";
import { ChoiceCard } from "./ChoiceCard";
import type { StepProps } from "./choices";
import { PlainQuestions } from "./PlainQuestions";

export function GoalsStep(props: StepProps) {
  const { vocabulary, choices, choose } = props;
  return (
    <Section
      title="What does fair mean here?"
      description={
        choices.guided
          ? "Answer what you can. The answers become goals that you can still change."
          : `Choose up to ${vocabulary.max_goals} goals, the most important first.`
      }
      actions={
        <SegmentedControl
          size="xs"
          aria-label="How to choose"
          value={choices.guided ? "guided" : "direct"}
          onChange={(way) => choose({ guided: way === "guided" })}
          data={[
            { value: "direct", label: "Choose goals" },
            { value: "guided", label: "Help me choose" },
          ]}
        />
      }
    >
      {choices.guided ? <PlainQuestions {...props} /> : <GoalCards {...props} />}
    </Section>
  );
}

function GoalCards({ vocabulary, advice, choices, choose }: StepProps) {
  const glossary = useGlossary();

  function toggle(goal: string) {
    const aimedAt = advice?.notions.find(({ id }) => id === choices.notion);
    const keepsNotion = aimedAt && !aimedAt.goals.includes(goal);
    choose({ goals: toggled(choices.goals, goal), notion: keepsNotion ? choices.notion : null });
  }

  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        {vocabulary.goals.map(({ id, title, description }) => {
          const priority = choices.goals.indexOf(id) + 1;
          const notions = glossary.terms.filter(
            (term) => term.kind === "notion" && term.goal === id,
          );
          return (
            <ChoiceCard
              key={id}
              title={title}
              description={description}
              footnote={notions
                .slice(0, 3)
                .map((term) => term.title)
                .join(" · ")}
              badge={priority > 0 && <Badge variant="filled">Priority {priority}</Badge>}
              checked={priority > 0}
              disabled={priority === 0 && choices.goals.length >= vocabulary.max_goals}
              onChange={() => toggle(id)}
            />
          );
        })}
      </SimpleGrid>
      {advice && advice.notions.length > 1 && (
        <Select
          label="Aim at one notion in particular"
          description="Optional. Methods that can aim at it will."
          placeholder="Let each method choose"
          maw={420}
          clearable
          clearButtonProps={{ "aria-label": "Let each method choose" }}
          value={choices.notion ?? null}
          onChange={(notion) => choose({ notion })}
          data={advice.notions.map(({ id, title }) => ({ value: id, label: title }))}
        />
      )}
    </>
  );
}
