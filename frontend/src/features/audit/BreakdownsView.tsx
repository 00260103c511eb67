import { Button, Group, MultiSelect, NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";

import { type Roles, sameRoles, useDataset, useSaveRoles } from "@/api/datasets";
import { fieldError } from "@/api/errors";
import { DateOrderField } from "@/components/forms/DateOrderField";
import { Form } from "@/components/forms/Form";
import { FormError } from "@/components/forms/FormError";
import { NameSelect } from "@/components/forms/NameSelect";
import { Sections } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { Section } from "@/components/Section";
import { capitalize } from "@/lib/format";
import { useDraft } from "@/lib/useDraft";
import { type AuditSpec, useAuditAgain, type ViewProps } from "./api";
import { SuggestedViews } from "./SuggestedViews";

export const BREAKDOWNS = ["stages", "segments", "periods", "classes"];
const FIELDS = ["within", "time", "every", "stage", "order", "date_order"];
const PERIODS = ["week", "month", "quarter", "year"] as const;
const MOST_SEGMENTS = 1000;
const MOST_STAGES = 30;

export function BreakdownsView(props: ViewProps) {
  const { audit, report } = props;
  if (audit.estimators.length)
    return <Section title="Breakdowns" description={audit.absent.adjusted} />;
  const findings = audit.findings.filter(({ topic }) => BREAKDOWNS.includes(topic));
  return (
    <Stack>
      <BreakdownForm {...props} />
      {findings.length > 0 && (
        <Section title="What the breakdowns show">
          <Findings findings={findings} />
        </Section>
      )}
      <Sections report={report} ids={BREAKDOWNS} />
    </Stack>
  );
}

function BreakdownForm({ stored, audit, columns }: ViewProps) {
  const [draft, setDraft] = useDraft<Partial<AuditSpec>>("breakdowns", stored.id);
  const spec = { ...stored.spec, ...draft };
  const set = (changes: Partial<AuditSpec>) => setDraft({ ...draft, ...changes });
  const { roles } = spec;
  const again = useAuditAgain(stored);
  const saved = useDataset(stored.dataset_id).data?.roles;
  const save = useSaveRoles(stored.dataset_id);
  const taken = [roles.target, roles.decision, roles.score, roles.weight, roles.count];
  const free = columns.filter(({ name }) => ![...taken, ...roles.sensitive].includes(name));
  const upTo = (most: number) =>
    free.filter(({ distinct }) => distinct > 1 && distinct <= most).map(({ name }) => name);
  const dates = free.filter((column) => column.dates).map(({ name }) => name);
  const errorOf = (field: string) => fieldError(again.error, field);
  const picker = (field: "time" | "stage") => ({
    value: spec[field] ?? null,
    onChange: (name: string | null) => set({ [field]: name }),
    error: errorOf(field),
    placeholder: "None",
    searchable: true,
    clearable: true,
  });
  const submit = () => {
    // The order of dates describes the table, so its other analyses need it too.
    if (saved && sameRoles(saved, stored.spec.roles) && !sameRoles(saved, roles)) {
      save.mutate({ base: saved, roles });
    }
    again.mutate(spec);
  };
  return (
    <Section
      title="Breakdowns"
      description="A gap over all rows can hide one in a single job, month or stage, or even reverse it."
    >
      <Form byButtonOnly onSubmit={submit}>
        <Stack>
          <SimpleGrid minColWidth="min(100%, 220px)" autoFlow="auto-fit">
            <MultiSelect
              label="Within"
              description="Segments, such as job or branch."
              placeholder={spec.within?.length ? undefined : "None"}
              searchable
              data={[...new Set([...upTo(MOST_SEGMENTS), ...dates])]}
              value={spec.within ?? []}
              onChange={(within) => set({ within })}
              error={errorOf("within")}
            />
            <NameSelect
              {...picker("time")}
              label="Over time"
              description="A column of dates, months or years."
              data={[...new Set([...dates, ...upTo(MOST_SEGMENTS)])]}
            />
            {spec.time && (
              <NativeSelect
                label="Period"
                description="Each can raise an alert."
                data={PERIODS.map((value) => ({ value, label: capitalize(value) }))}
                value={spec.every}
                onChange={({ target }) => set({ every: target.value as AuditSpec["every"] })}
                error={errorOf("every")}
              />
            )}
            {(errorOf("date_order") ?? roles.date_order) && (
              <DateOrderField
                value={roles.date_order}
                onChange={(date_order: Roles["date_order"]) =>
                  set({ roles: { ...roles, date_order } })
                }
                error={errorOf("date_order")}
              />
            )}
            {roles.problem !== "regression" && (
              <NameSelect
                {...picker("stage")}
                label="Funnel stage"
                description="With a row for each person and stage."
                data={upTo(MOST_STAGES)}
              />
            )}
            {audit.classes.length > 0 && (
              <MultiSelect
                label="Order of the values"
                description="Choose them all, the worst first."
                placeholder={spec.order?.length ? undefined : "They have none"}
                data={audit.classes.map(({ name }) => name)}
                value={spec.order ?? []}
                onChange={(order) => set({ order })}
                error={errorOf("order")}
              />
            )}
          </SimpleGrid>
          <FormError error={again.error} fields={FIELDS} />
          <Group justify="space-between">
            <Group gap="xs">
              {audit.suggested.length > 0 && <Text size="sm">The gap changes:</Text>}
              <SuggestedViews stored={stored} views={audit.suggested} />
            </Group>
            <Button type="submit" loading={again.isPending}>
              Break it down
            </Button>
          </Group>
        </Stack>
      </Form>
    </Section>
  );
}
