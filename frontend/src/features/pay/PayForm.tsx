import { Button, Group, MultiSelect, SimpleGrid, Stack } from "@mantine/core";
import { useNavigate } from "react-router";

import type { Dataset } from "@/api/datasets";
import { fieldError } from "@/api/errors";
import { Form } from "@/components/forms/Form";
import { FormError } from "@/components/forms/FormError";
import { NameSelect } from "@/components/forms/NameSelect";
import { OptionFields } from "@/components/forms/OptionFields";
import { excluding, valuesIn } from "@/lib/roles";
import { useDraft } from "@/lib/useDraft";
import { type PaySpec, useStartPay } from "./api";

const SWITCHES = ["count_non_recipients", "straight_lines"];
// prettier-ignore
const FIELDS = [
  "target", "sensitive", "reference", "legitimate", "categorical", "variable_pay", "hours",
  "category", "withhold_under",
];

/** From the data set's roles where it has some, and else from its columns' names. */
function suggested({ roles, columns }: Dataset): PaySpec {
  const named = (pattern: RegExp, kind?: string) =>
    columns.find((one) => pattern.test(one.name) && (!kind || one.kind === kind))?.name;
  const amount = roles?.problem === "regression" ? roles.target : undefined;
  const sex = columns.find((one) => one.protected === "sex")?.name;
  return {
    roles: {
      ...roles,
      rules: undefined,
      problem: "regression",
      target: amount ?? named(/salary|wage|^(base|basic)?[ _]?pay/i, "numeric") ?? "",
      sensitive: roles?.sensitive ?? (sex ? [sex] : []),
    },
    variable_pay: named(/bonus|variable/i, "numeric"),
    hours: named(/hours/i, "numeric"),
    category: named(/^(job|category|worker[ _]?category|job[ _]?family)$/i),
  };
}

interface Props {
  dataset: Dataset;
  /** The analysis whose settings it starts from. */
  from?: { id: string; spec: PaySpec };
}

export function PayForm({ dataset, from }: Props) {
  const navigate = useNavigate();
  const [draft, setDraft] = useDraft<PaySpec>("pay", from?.id ?? dataset.id);
  const spec = draft ?? from?.spec ?? suggested(dataset);
  const { roles } = spec;
  const set = (changes: Partial<PaySpec>) => setDraft({ ...spec, ...changes });
  const setRoles = (changes: Partial<PaySpec["roles"]>) => set({ roles: { ...roles, ...changes } });
  const start = useStartPay(dataset.id);
  const error = (field: string) => fieldError(start.error, field);

  const names = dataset.columns.map(({ name }) => name);
  const numeric = dataset.columns.filter(({ kind }) => kind === "numeric").map(({ name }) => name);
  const others = excluding(names, [roles.target, ...roles.sensitive]);
  const legitimate = roles.legitimate ?? [];
  const optional = (field: "variable_pay" | "hours" | "category", data: string[]) => ({
    data: excluding(data, [roles.target]),
    value: spec[field] ?? null,
    onChange: (name: string | null) => set({ [field]: name }),
    error: error(field),
    placeholder: "None",
    clearable: true,
    searchable: true,
  });
  const options = { kind: "pay", spec, error: start.error, onChange: set };
  const submit = () =>
    start.mutate(spec, {
      onSuccess: ({ analysis_id }) => {
        setDraft(null);
        void navigate(`?pay=${analysis_id}`);
      },
    });
  return (
    <Form onSubmit={submit}>
      <Stack>
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          <NameSelect
            label="Basic pay"
            description="For one period for everyone."
            placeholder="Choose a column"
            searchable
            data={numeric}
            value={roles.target || null}
            onChange={(target) =>
              setRoles({ target: target ?? "", legitimate: excluding(legitimate, [target]) })
            }
            error={error("target")}
          />
          <MultiSelect
            label="Compare by"
            description="Several columns are crossed."
            searchable
            data={excluding(names, [roles.target])}
            value={roles.sensitive}
            onChange={(sensitive) =>
              setRoles({
                sensitive,
                legitimate: excluding(legitimate, sensitive),
                reference: [],
                unprivileged: null,
                cuts: Object.fromEntries(
                  Object.entries(roles.cuts ?? {}).filter(([name]) => sensitive.includes(name)),
                ),
              })
            }
            error={error("sensitive")}
          />
          <NameSelect
            label="Reference group"
            description="Each gap is a share of its pay."
            placeholder="Men, or else the largest group"
            clearable
            data={[
              ...new Set([
                ...valuesIn(
                  dataset.columns,
                  excluding(roles.sensitive, Object.keys(roles.cuts ?? {})),
                ),
                ...(roles.reference ?? []),
              ]),
            ]}
            value={roles.reference?.[0] ?? null}
            onChange={(name) => setRoles({ reference: name ? [name] : [] })}
            error={error("reference")}
          />
          <NameSelect
            {...optional("variable_pay", numeric)}
            label="Variable pay"
            description="Bonuses and the like. A blank is none."
          />
          <NameSelect
            {...optional("hours", numeric)}
            label="Hours"
            description="Without them, part-time work counts as lower pay."
          />
          <NameSelect
            {...optional("category", others)}
            label="Category of workers"
            description="The same work, or work of equal value."
          />
        </SimpleGrid>
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          <MultiSelect
            label="Legitimate columns"
            description="They may justify a difference, as grade might."
            placeholder={legitimate.length ? undefined : "None, so no adjusted gap"}
            searchable
            data={others}
            value={legitimate}
            onChange={(chosen) =>
              setRoles({ legitimate: chosen, ignore: excluding(roles.ignore, chosen) })
            }
            error={error("legitimate")}
          />
          <MultiSelect
            label="Code columns"
            description="Their numbers name categories and have no order."
            data={numeric.filter((name) => legitimate.includes(name))}
            value={roles.categorical?.filter((name) => legitimate.includes(name)) ?? []}
            onChange={(codes) =>
              setRoles({ categorical: [...excluding(roles.categorical, legitimate), ...codes] })
            }
            error={error("categorical")}
          />
          <OptionFields {...options} paths={["withhold_under"]} />
        </SimpleGrid>
        <OptionFields {...options} paths={SWITCHES} />
        <FormError error={start.error} fields={FIELDS} />
        <Group justify="flex-end">
          <Button
            type="submit"
            loading={start.isPending}
            disabled={!roles.target || !roles.sensitive.length}
          >
            Measure the pay gaps
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}
