import { Button, Group, MultiSelect, SimpleGrid, Stack } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { fieldError } from "@/api/errors";
import { Form } from "@/components/forms/Form";
import { FormError } from "@/components/forms/FormError";
import { NameSelect } from "@/components/forms/NameSelect";
import { OptionFields } from "@/components/forms/OptionFields";
import { Sections } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { Section } from "@/components/Section";
import { excluding, valuesIn } from "@/lib/roles";
import { useDraft } from "@/lib/useDraft";
import { useAuditAgain, type ViewProps } from "./api";

type Settings = Pick<
  Schemas["AuditSpec"],
  "challenger" | "challenger_favorable" | "challenger_cutoff"
>;

const ENDS = [
  { value: "high", label: "High scores" },
  { value: "low", label: "Low scores" },
];
const MOST_DECISIONS = 2;

export function ChallengerView(props: ViewProps) {
  const { audit, report } = props;
  const unknown = audit.estimators.length > 0 || !Object.keys(audit.metrics).length;
  return (
    <Stack>
      <Section
        title="Compare with a challenger"
        description={
          unknown
            ? audit.absent.adjusted
            : "A second column of decisions or scores for the same rows, such as a new model's: does it narrow the gap, and who gains and loses?"
        }
      >
        {!unknown && <ChallengerForm {...props} />}
        <Findings findings={audit.findings.filter(({ topic }) => topic === "challenger")} />
      </Section>
      <Sections report={report} ids={["challenger"]} />
    </Stack>
  );
}

function ChallengerForm({ stored, columns }: ViewProps) {
  const { roles, challenger, challenger_favorable, challenger_cutoff } = stored.spec;
  const [draft, setDraft] = useDraft<Settings>("challenger", stored.id);
  const spec = draft ?? { challenger, challenger_favorable, challenger_cutoff };
  const set = (changes: Settings) => setDraft({ ...spec, ...changes });
  const again = useAuditAgain(stored);
  const column = columns.find(({ name }) => name === spec.challenger);
  const classifies = column && roles.problem !== "regression";
  const isScore = column?.kind === "numeric" && column.distinct > MOST_DECISIONS;
  const current = roles.decision ?? roles.score ?? roles.target ?? null;
  const favorable = {
    label: "Favorable",
    placeholder: spec.challenger_favorable?.length ? undefined : "As for the current one",
    error: fieldError(again.error, "challenger_favorable"),
  };
  return (
    <Form onSubmit={() => again.mutate(spec)}>
      <Stack>
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          <NameSelect
            label="Challenger column"
            placeholder="Choose a column"
            searchable
            clearable
            data={excluding(
              columns.filter(({ identifier }) => !identifier).map(({ name }) => name),
              [current, roles.target ?? null, ...roles.sensitive],
            )}
            value={spec.challenger ?? null}
            onChange={(name) =>
              set({
                challenger: name,
                challenger_favorable: columns.find((one) => one.name === name)?.favorable ?? [],
                challenger_cutoff: null,
              })
            }
            error={fieldError(again.error, "challenger")}
          />
          {classifies && !isScore && (
            <MultiSelect
              {...favorable}
              data={valuesIn(columns, [column.name])}
              value={spec.challenger_favorable ?? []}
              onChange={(values) => set({ challenger_favorable: values })}
            />
          )}
          {classifies && isScore && (
            <>
              <NameSelect
                {...favorable}
                data={ENDS}
                value={spec.challenger_favorable?.[0] ?? null}
                onChange={(end) => set({ challenger_favorable: end ? [end] : [] })}
              />
              <OptionFields
                kind="audit"
                paths={["challenger_cutoff"]}
                spec={spec}
                error={again.error}
                onChange={set}
              />
            </>
          )}
        </SimpleGrid>
        <FormError
          error={again.error}
          fields={["challenger", "challenger_favorable", "challenger_cutoff"]}
        />
        <Group justify="flex-end">
          <Button type="submit" disabled={!draft} loading={again.isPending}>
            Compare
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}
