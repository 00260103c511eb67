import { Button, Checkbox, Group, MultiSelect, SimpleGrid } from "@mantine/core";
import { useSetState } from "@mantine/hooks";

import type { Schemas } from "@/api/client";
import { fieldError } from "@/api/errors";
import { FormError } from "@/components/forms/FormError";
import { NameSelect } from "@/components/forms/NameSelect";
import { Section } from "@/components/Section";
import { formatList, quoted } from "@/lib/format";
import { excluding, valuesIn } from "@/lib/roles";
import { useAuditAgain, type ViewProps } from "./api";

export function ImpactForm({ stored, columns }: ViewProps) {
  const names = columns.map(({ name }) => name);
  const guess = (attribute: string) => columns.find((one) => one.protected === attribute)?.name;
  const [spec, set] = useSetState<Schemas["AdverseImpactSpec"]>(
    stored.spec.adverse_impact ?? {
      sex: guess("sex"),
      race: guess("race") ?? guess("ethnicity"),
    },
  );
  const again = useAuditAgain(stored);
  const { unknown: byRoles = [] } = stored.spec.roles;
  const values = excluding(valuesIn(columns, [spec.sex ?? "", spec.race ?? ""]), byRoles);
  const picker = (role: "sex" | "race") => ({
    data: names,
    value: spec[role] || null,
    onChange: (name: string | null) => set({ [role]: name, unknown: [] }),
    error: fieldError(again.error, role),
    placeholder: "None",
    clearable: true,
    searchable: true,
  });
  return (
    <Section
      title="Adverse impact"
      description="Rates and impact ratios by sex, by race or ethnicity, and by both, in the layout of New York City's Local Law 144. One of the two columns is enough."
    >
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <NameSelect {...picker("sex")} label="Sex" />
        <NameSelect {...picker("race")} label="Race or ethnicity" />
        <MultiSelect
          label="More values that mean unknown"
          description={`${formatList(["Blanks", "words such as “declined”", ...byRoles.map(quoted)])} already do.`}
          placeholder={spec.unknown?.length ? undefined : "None"}
          data={values}
          value={spec.unknown ?? []}
          onChange={(unknown) => set({ unknown })}
          error={fieldError(again.error, "unknown")}
        />
      </SimpleGrid>
      <FormError error={again.error} fields={["sex", "race", "unknown"]} />
      <Group justify="space-between">
        <Checkbox
          label="Give no ratio to categories under 2% of the people"
          checked={spec.exclude_small ?? false}
          onChange={(event) => set({ exclude_small: event.currentTarget.checked })}
        />
        <Button
          variant={stored.spec.adverse_impact ? "default" : "filled"}
          disabled={!spec.sex && !spec.race}
          loading={again.isPending}
          onClick={() => again.mutate({ adverse_impact: spec })}
        >
          Make the tables
        </Button>
      </Group>
    </Section>
  );
}
