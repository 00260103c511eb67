import { Alert, Button, FileButton, SimpleGrid, Switch, TagsInput, Textarea } from "@mantine/core";
import { FileUp } from "lucide-react";

import { api, unwrap } from "@/api/client";
import { useDatasets } from "@/api/datasets";
import { Breakable } from "@/components/Breakable";
import { FormError } from "@/components/forms/FormError";
import { OptionFields } from "@/components/forms/OptionFields";
import { RoleFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { ChangeRolesButton, JobForm } from "@/components/training/JobForm";
import { type FormProps, ModelledData } from "@/components/training/ModelledData";
import { Notices } from "@/components/training/Notices";
import { SPLIT_FIELDS, SplitFields } from "@/components/training/SplitFields";
import { useJobForm } from "@/components/training/useJobForm";
import { formatList } from "@/lib/format";
import { type StudySpec, useReadStudyFile } from "./api";
import { ArmFields } from "./ArmFields";
import { LearnerFields } from "./LearnerFields";

export default function NewStudyPage() {
  return (
    <ModelledData
      title="Run a study"
      description="Which kind of fairness can you have, and at what price? A study tries an intervention for each of the three criteria, and tests what it gains, costs and hurts."
      form={StudyForm}
    />
  );
}

const NUMBERS = ["seed", "folds", "cutoff"];

function StudyForm(props: FormProps) {
  const { datasetId, roles } = props;
  const dataHash = useDatasets().data?.find(({ id }) => id === datasetId)?.data_hash;
  const form = useJobForm("study", props, { roles } as StudySpec, {
    planned: (spec) => ({ ...spec, scenario: undefined, stakeholders: undefined }),
    plan: (body) => unwrap(api.POST("/api/studies/plan", { body })),
    start: async (body) => `/studies/${(await unwrap(api.POST("/api/studies", { body }))).id}`,
  });
  const { spec, plan, shared, change, changeRoles } = form;
  const file = useReadStudyFile();

  const load = (picked: File) =>
    file.mutate(picked, { onSuccess: (saved) => change(saved.study, saved.name ?? "") });
  const savedWith = file.data?.data;

  return (
    <JobForm
      form={form}
      title="What will be studied"
      action="Start the study"
      fields={[...NUMBERS, ...SPLIT_FIELDS]}
    >
      <Section
        title="Scenario"
        description="Optional. It opens the report, so that readers know what is at stake."
        actions={
          <FileButton accept=".toml" onChange={(picked) => picked && load(picked)}>
            {(props) => (
              <Button {...props} size="xs" variant="default" leftSection={<FileUp size={14} />}>
                Load a study file
              </Button>
            )}
          </FileButton>
        }
      >
        <FormError error={file.error} />
        {savedWith?.hash && savedWith.hash !== dataHash && (
          <Alert color="orange" py="xs">
            This is not the table that the study was saved with ({savedWith.name}), so the numbers
            can differ.
          </Alert>
        )}
        <Textarea
          label="What is decided, and about whom?"
          placeholder="What does a wrong rejection cost, and a wrong approval?"
          rows={2}
          value={spec.scenario ?? ""}
          onChange={(event) => change({ scenario: event.currentTarget.value })}
        />
        <TagsInput
          label="Stakeholders"
          placeholder="Type one and press Enter"
          value={spec.stakeholders ?? []}
          onChange={(stakeholders) => change({ stakeholders })}
        />
      </Section>
      <Section title="Data" actions={<ChangeRolesButton datasetId={datasetId} />}>
        <RoleFacts roles={spec.roles} />
        {plan.data && <Notices plan={plan.data} onLeaveOut={form.leaveOut} />}
        <SimpleGrid minColWidth={210}>
          <Switch
            label="Drop duplicate rows"
            description="Rows equal in every column."
            checked={spec.drop_duplicates ?? false}
            onChange={(event) => change({ drop_duplicates: event.currentTarget.checked })}
          />
          <Switch
            label="Drop incomplete rows"
            description="This can thin out one group."
            checked={spec.roles.missing === "drop"}
            onChange={({ currentTarget: { checked } }) =>
              changeRoles({ missing: checked ? "drop" : "keep" })
            }
          />
          <Switch
            label={<Breakable text={`Let the models read ${formatList(spec.roles.sensitive)}`} />}
            description="The law often forbids this."
            checked={spec.roles.use_sensitive ?? false}
            onChange={(event) => changeRoles({ use_sensitive: event.currentTarget.checked })}
          />
        </SimpleGrid>
        <SplitFields {...shared} />
        <SimpleGrid minColWidth={200} verticalSpacing="sm">
          <OptionFields {...shared} paths={NUMBERS} />
        </SimpleGrid>
      </Section>
      <LearnerFields spec={spec} onChange={change} />
      <ArmFields spec={spec} plan={plan.data} onChange={change} />
    </JobForm>
  );
}
