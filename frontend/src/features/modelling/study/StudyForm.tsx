import {
  Alert,
  Button,
  FileButton,
  Grid,
  SimpleGrid,
  Stack,
  Switch,
  TagsInput,
  Textarea,
} from "@mantine/core";
import { FileUp } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { useDatasets } from "@/api/datasets";
import { fieldError } from "@/api/errors";
import { Facts } from "@/components/Facts";
import { FormError } from "@/components/forms/FormError";
import { NumberField } from "@/components/forms/NumberField";
import { roleFacts } from "@/components/runs/settings";
import { Section } from "@/components/Section";
import { formatList } from "@/lib/format";

import { type FormProps, rolesPath } from "../train/ModelledData";
import { Notices, PlanSummary } from "../train/PlanSummary";
import { StartPanel } from "../train/StartPanel";
import { type StudySpec, useReadStudyFile, useStartStudy, useStudyPlan } from "./api";
import { ArmFields, LearnerFields } from "./StudyFields";

const NUMBERS = [
  { field: "folds", label: "Folds", placeholder: "10" },
  { field: "test_share", label: "Share of test rows", placeholder: "0.2" },
  { field: "cutoff", label: "Decision cutoff", placeholder: "Automatic" },
  { field: "seed", label: "Seed", placeholder: "0" },
] as const;

export function StudyForm({ datasetId, roles }: FormProps) {
  const dataHash = useDatasets().data?.find(({ id }) => id === datasetId)?.data_hash;
  const [name, setName] = useState("");
  const [spec, setSpec] = useState<StudySpec>({ roles });
  const plan = useStudyPlan({
    dataset_id: datasetId,
    spec: { ...spec, scenario: undefined, stakeholders: undefined },
  });
  const start = useStartStudy();
  const file = useReadStudyFile();
  const error = start.error ?? plan.error;

  const change = (changes: Partial<StudySpec>) => {
    start.reset();
    setSpec({ ...spec, ...changes });
  };
  const changeRoles = (changes: Partial<Schemas["Roles"]>) =>
    change({ roles: { ...spec.roles, ...changes } });
  const load = (picked: File) =>
    file.mutate(picked, {
      onSuccess: (saved) => {
        setName(saved.name ?? "");
        change(saved.study);
      },
    });
  const savedWith = file.data?.data;

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        start.mutate({ dataset_id: datasetId, name: name.trim() || null, spec });
      }}
    >
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack>
            <Section
              title="Scenario"
              description="Optional. It opens the report, so that readers know what is at stake."
              actions={
                <FileButton accept=".toml" onChange={(picked) => picked && load(picked)}>
                  {(props) => (
                    <Button
                      {...props}
                      size="xs"
                      variant="default"
                      leftSection={<FileUp size={14} />}
                    >
                      Load a study file
                    </Button>
                  )}
                </FileButton>
              }
            >
              <FormError error={file.error} />
              {savedWith?.hash && savedWith.hash !== dataHash && (
                <Alert color="orange" py="xs">
                  This is not the table that the study was saved with ({savedWith.name}), so the
                  numbers can differ.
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
            <Section
              title="Data"
              actions={
                <Button component={Link} to={rolesPath(datasetId)} size="xs" variant="default">
                  Change the roles
                </Button>
              }
            >
              <Facts facts={roleFacts(spec.roles)} />
              {plan.data && (
                <Notices
                  plan={plan.data}
                  onLeaveOut={(column) =>
                    changeRoles({ ignore: [...(spec.roles.ignore ?? []), column] })
                  }
                />
              )}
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
                  label={`Let the models read ${formatList(spec.roles.sensitive)}`}
                  description="The law often forbids this."
                  checked={spec.roles.use_sensitive ?? false}
                  onChange={(event) => changeRoles({ use_sensitive: event.currentTarget.checked })}
                />
              </SimpleGrid>
              <SimpleGrid minColWidth={150}>
                {NUMBERS.map(({ field, ...texts }) => (
                  <NumberField
                    key={field}
                    {...texts}
                    value={spec[field] ?? undefined}
                    error={fieldError(error, field)}
                    onChange={(value) => change({ [field]: value })}
                  />
                ))}
              </SimpleGrid>
            </Section>
            <LearnerFields spec={spec} onChange={change} />
            <ArmFields spec={spec} plan={plan.data} onChange={change} />
          </Stack>
        </Grid.Col>
        <StartPanel
          title="What will be studied"
          action="Start the study"
          name={name}
          onName={setName}
          error={error}
          fields={NUMBERS.map(({ field }) => field)}
          ready={Boolean(plan.data)}
          pending={start.isPending}
        >
          {!plan.isError && <PlanSummary plan={plan.data} />}
        </StartPanel>
      </Grid>
    </form>
  );
}
