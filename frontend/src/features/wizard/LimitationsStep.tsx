import { Badge, Button, SimpleGrid, Tabs } from "@mantine/core";

import { Section } from "@/components/Section";
import { plural, quoted } from "@/lib/format";
import { concernGroup } from "@/lib/knowledge";
import { toggled } from "@/lib/toggled";
import { ChoiceCard } from "./ChoiceCard";
import type { StepProps } from "./choices";

export function LimitationsStep({ vocabulary, advice, choices, choose }: StepProps) {
  const tabs = [...new Set(vocabulary.concerns.map(concernGroup))];
  const inTab = (tab: string) => vocabulary.concerns.filter((node) => concernGroup(node) === tab);

  const withImplied = (id: string) => [id, ...(vocabulary.implied[id] ?? [])];
  const impliedBy = (id: string) =>
    vocabulary.concerns.find(
      (other) => choices.avoid.includes(other.id) && vocabulary.implied[other.id]?.includes(id),
    );

  function effect(id: string) {
    const cause = impliedBy(id);
    if (cause) return `Ruled out along with ${quoted(cause.title)}`;
    if (!advice) return null;
    if (advice.intent.avoid?.includes(id)) {
      const still = advice.intent.avoid.filter((other) => other !== id).flatMap(withImplied);
      const allowed = withImplied(id).filter((other) => !still.includes(other));
      const back = advice.excluded.filter(
        ({ because, runnable }) => runnable && because.every((one) => allowed.includes(one)),
      );
      return `Allowing it brings back ${plural(back.length, "method")}`;
    }
    const lost = advice.methods.filter(({ drawbacks }) =>
      drawbacks.some((one) => withImplied(id).includes(one.id)),
    );
    return lost.length === 0
      ? "No remaining method has it"
      : `Rules out ${lost.length} of the ${advice.methods.length} remaining`;
  }

  return (
    <Section
      title="What can you not accept?"
      description="Every method has drawbacks. Tick only those that would really stop you from using one."
      actions={
        choices.avoid.length > 0 && (
          <Button size="xs" variant="default" onClick={() => choose({ avoid: [] })}>
            Clear all
          </Button>
        )
      }
    >
      <Tabs defaultValue={tabs[0]} keepMounted={false}>
        <Tabs.List mb="md">
          {tabs.map((tab) => {
            const ticked = inTab(tab).filter(({ id }) => choices.avoid.includes(id)).length;
            return (
              <Tabs.Tab
                key={tab}
                value={tab}
                fw={500}
                px="xs"
                rightSection={
                  ticked > 0 && (
                    <Badge size="sm" variant="filled" circle>
                      {ticked}
                    </Badge>
                  )
                }
              >
                {tab}
              </Tabs.Tab>
            );
          })}
        </Tabs.List>
        {tabs.map((tab) => (
          <Tabs.Panel key={tab} value={tab}>
            <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
              {inTab(tab).map(({ id, title, description }) => (
                <ChoiceCard
                  key={id}
                  title={title}
                  description={description}
                  footnote={effect(id)}
                  checked={choices.avoid.includes(id) || Boolean(impliedBy(id))}
                  disabled={Boolean(impliedBy(id))}
                  onChange={() => choose({ avoid: toggled(choices.avoid, id) })}
                />
              ))}
            </SimpleGrid>
          </Tabs.Panel>
        ))}
      </Tabs>
    </Section>
  );
}
