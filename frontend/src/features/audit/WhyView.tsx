import { Button, Group, MultiSelect, Stack } from "@mantine/core";
import { useNavigate } from "react-router";

import { sameRoles, useDataset, useSaveRoles } from "@/api/datasets";
import { fieldError } from "@/api/errors";
import { Form } from "@/components/forms/Form";
import { FormError } from "@/components/forms/FormError";
import { Sections } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { Section } from "@/components/Section";
import { excluding } from "@/lib/roles";
import { useDraft } from "@/lib/useDraft";
import { useAuditAgain, type ViewProps } from "./api";

const TOPICS = ["adjusted", "conditional_statistical_parity", "drivers"];

export function WhyView(props: ViewProps) {
  const { audit, report } = props;
  const unknown = audit.estimators.length > 0 || !Object.keys(audit.metrics).length;
  return (
    <Stack>
      <Section
        title="Why the groups differ"
        description={
          unknown
            ? audit.absent.adjusted
            : "Name the columns that may justify a difference, to see each one's part of the gap and what remains among people alike in them."
        }
      >
        {!unknown && <LegitimateForm {...props} />}
        <Findings findings={audit.findings.filter(({ topic }) => TOPICS.includes(topic))} />
      </Section>
      <Sections report={report} ids={["adjusted", "drivers"]} />
    </Stack>
  );
}

function LegitimateForm({ stored, columns }: ViewProps) {
  const navigate = useNavigate();
  const { roles } = stored.spec;
  const [draft, setDraft] = useDraft<string[]>("legitimate", stored.id);
  const legitimate = draft ?? roles.legitimate ?? [];
  const saved = useDataset(stored.dataset_id).data?.roles;
  const save = useSaveRoles(stored.dataset_id);
  const again = useAuditAgain(stored);
  const { target, decision, score, person, weight, count, sensitive, ignore = [] } = roles;
  const taken = [target, decision, score, person, weight, count, stored.spec.challenger];
  const usable = columns.filter(({ identifier }) => !identifier).map(({ name }) => name);
  const error = save.error ?? again.error;
  const submit = () => {
    const changed = { ...roles, legitimate };
    // The data set's roles follow only the audit that was made under them.
    if (!saved || !sameRoles(saved, roles)) return again.mutate({ roles: changed });
    save.mutate(
      { base: saved, roles: changed },
      { onSuccess: () => void navigate({ search: "view=why" }) },
    );
  };
  return (
    <Form onSubmit={submit}>
      <Group align="flex-end">
        <MultiSelect
          flex={1}
          label="Legitimate columns"
          placeholder={
            legitimate.length ? undefined : "Such as the job, a score or years of service"
          }
          searchable
          data={excluding(usable, [...taken.map((name) => name ?? null), ...sensitive, ...ignore])}
          value={legitimate}
          onChange={setDraft}
          error={fieldError(error, "legitimate")}
        />
        <Button
          type="submit"
          disabled={sameRoles(legitimate, roles.legitimate ?? [])}
          loading={save.isPending || again.isPending}
        >
          Adjust the gap
        </Button>
      </Group>
      <FormError error={error} fields={["legitimate"]} />
    </Form>
  );
}
