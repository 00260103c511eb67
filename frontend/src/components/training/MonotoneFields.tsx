import { Input, MultiSelect, SimpleGrid } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { useDataset } from "@/api/datasets";
import { fieldError } from "@/api/errors";

type Spec = Pick<Schemas["ExperimentSpec"], "roles" | "monotone">;
type Monotone = NonNullable<Spec["monotone"]>;

const WAYS = [
  { way: "up", chance: "More never hurts", amount: "More never lowers the prediction" },
  { way: "down", chance: "More never helps", amount: "More never raises the prediction" },
] as const;

interface Props {
  datasetId: string;
  spec: Spec;
  /** The columns that a model reads, once they are known. */
  features: string[] | undefined;
  error: unknown;
  onChange: (changes: { monotone: Monotone }) => void;
}

/** Columns of numbers in which the result may move only one way. */
export function MonotoneFields({ datasetId, spec, features, error, onChange }: Props) {
  const monotone = spec.monotone ?? {};
  const { target, categorical = [], problem } = spec.roles;
  const numbers = (useDataset(datasetId).data?.columns ?? [])
    .filter(({ kind, name }) => kind === "numeric" && !categorical.includes(name))
    .map(({ name }) => name)
    .filter((name) => (features ? features.includes(name) : name !== target));
  return (
    <Input.Wrapper
      label="Monotone columns"
      labelElement="div"
      description="A promise about a column of numbers, all else being equal: a higher income, say, never counts against anyone. A learner or method that cannot keep it is left out."
      error={fieldError(error, "monotone")}
    >
      <SimpleGrid minColWidth={240} autoFlow="auto-fit" my={6}>
        {WAYS.map(({ way, chance, amount }) => {
          const others = Object.entries(monotone).filter(([, each]) => each !== way);
          const chosen = Object.keys(monotone).filter((name) => monotone[name] === way);
          const free = numbers.filter((name) => !others.some(([other]) => other === name));
          return (
            <MultiSelect
              key={way}
              label={problem === "regression" ? amount : chance}
              placeholder={chosen.length ? undefined : "No column"}
              searchable
              data={[...new Set([...free, ...chosen])]}
              value={chosen}
              onChange={(names) =>
                onChange({
                  monotone: Object.fromEntries([
                    ...others,
                    ...names.map((name) => [name, way] as const),
                  ]),
                })
              }
            />
          );
        })}
      </SimpleGrid>
    </Input.Wrapper>
  );
}
