import { Alert, SimpleGrid, Stack, Text } from "@mantine/core";
import { Info } from "lucide-react";

import type { Intent } from "@/api/advice";
import { type ListedDataset, rolesPath } from "@/api/datasets";
import { NameSelect } from "@/components/forms/NameSelect";
import { RoleFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { TextLink } from "@/components/TextLink";
import { formatDate, plural } from "@/lib/format";
import { ChoiceCard } from "./ChoiceCard";
import type { Choices, Choose } from "./choices";

const PROBLEMS = [
  {
    id: "classification",
    title: "Classification",
    description: "A yes or a no for each person.",
    footnote: "Grant a loan, invite to an interview, flag a claim",
  },
  {
    id: "regression",
    title: "Regression",
    description: "A number for each person.",
    footnote: "Set a credit limit, forecast a grade, propose a salary",
  },
] as const;

/** Why no model can be trained on this data set yet, if there is a reason. */
export function trainingObstacle(dataset: ListedDataset | undefined, problem: Intent["problem"]) {
  if (!dataset) return "Training needs a data set.";
  if (!dataset.roles?.target) return "This data set has no target column to learn yet.";
  if (dataset.roles.problem !== problem) return `This data set's roles are not for ${problem}.`;
  return null;
}

interface Props {
  datasets: ListedDataset[];
  choices: Choices;
  choose: Choose;
}

export function ProblemStep({ datasets, choices, choose }: Props) {
  const dataset = datasets.find(({ id }) => id === choices.dataset);
  const roles = dataset?.roles;
  const obstacle = trainingObstacle(dataset, choices.problem);

  function pick(id: string | null) {
    const problem = datasets.find((other) => other.id === id)?.roles?.problem ?? choices.problem;
    choose({ dataset: id, problem, ...(problem !== choices.problem && { notion: null }) });
  }

  return (
    <Stack>
      <Section
        title="Which data?"
        description="Its roles carry over from Data Analysis. You can also read the advice without any data."
      >
        {datasets.length === 0 ? (
          <Text size="sm">
            There is no data set yet.{" "}
            <TextLink to="/data">Upload a file or load the sample</TextLink>.
          </Text>
        ) : (
          <NameSelect
            label="Data set"
            placeholder="Choose a data set"
            maw={820}
            searchable
            allowDeselect={false}
            value={dataset?.id ?? null}
            onChange={pick}
            data={datasets.map(({ id, name, rows, created_at }) => ({
              value: id,
              label: `${name} · ${plural(rows, "row")} · ${formatDate(created_at)}`,
            }))}
          />
        )}
        {roles && (
          <RoleFacts
            roles={roles}
            more={[["Model reads the group", roles.use_sensitive ? "Yes" : "No"]]}
          />
        )}
        {dataset && obstacle && (
          <Alert color="yellow" icon={<Info size={18} />}>
            {obstacle} <TextLink to={rolesPath(dataset.id)}>Set its roles</TextLink>.
          </Alert>
        )}
      </Section>

      <Section title="What does the model predict?">
        <SimpleGrid cols={{ base: 1, sm: 2 }} role="radiogroup" aria-label="Problem type">
          {PROBLEMS.map(({ id, ...card }) => (
            <ChoiceCard
              key={id}
              radio="problem"
              checked={choices.problem === id}
              onChange={() => choose({ problem: id, notion: null })}
              {...card}
            />
          ))}
        </SimpleGrid>
      </Section>
    </Stack>
  );
}
