import { Button, Paper } from "@mantine/core";
import { Columns3, Scale, Table2, Telescope } from "lucide-react";
import type { ComponentType } from "react";
import { useLocation } from "react-router";

import { type Intent, readIntent } from "@/api/advice";
import type { Schemas } from "@/api/client";
import { rolesPath, useDatasets } from "@/api/datasets";
import { useUrlParams } from "@/lib/routing";
import { NameSelect } from "../forms/NameSelect";
import { LinkButton } from "../LinkButton";
import { PageHeader } from "../PageHeader";
import { EmptyState, Loaded } from "../states";

export interface FormProps {
  datasetId: string;
  roles: Schemas["Roles"];
  intent: Intent;
}

interface Props {
  title: string;
  description: string;
  form: ComponentType<FormProps>;
}

/** A page that trains models: its form appears once a data set with fitting roles is chosen. */
export function ModelledData({ title, description, form: Form }: Props) {
  const [params, update] = useUrlParams();
  const datasets = useDatasets();
  const stored = datasets.data ?? [];
  const dataset = stored.find(({ id }) => id === params.get("dataset"));
  return (
    <>
      <PageHeader
        title={title}
        description={description}
        trail={[
          {
            label: "Goals and advice",
            to: `/modelling?${params}${params.has("goal") ? "&step=review" : ""}`,
          },
        ]}
        actions={<Workflows params={params} />}
      />
      {stored.length > 0 && (
        <NameSelect
          label="Data set"
          placeholder="Choose one"
          maw={640}
          mb="md"
          allowDeselect={false}
          data={stored.map(({ id, name }) => ({ value: id, label: name }))}
          value={dataset?.id ?? null}
          onChange={(id) => update({ dataset: id })}
        />
      )}
      <Loaded query={datasets}>
        {() => {
          const roles = dataset?.roles;
          const problem = params.get("problem") ?? roles?.problem;
          return dataset && roles?.target && problem === roles.problem ? (
            <Form
              key={`${params}`}
              datasetId={dataset.id}
              roles={roles}
              intent={readIntent(params)}
            />
          ) : (
            <Paper withBorder>
              <Obstacle
                dataset={dataset}
                problem={problem}
                onProblem={(kind) => update({ problem: kind })}
              />
            </Paper>
          );
        }}
      </Loaded>
    </>
  );
}

interface ObstacleProps {
  dataset: Pick<Schemas["Dataset"], "id" | "name" | "roles"> | undefined;
  problem: string | undefined;
  onProblem: (problem: string) => void;
}

/** What stands between the user and training, and the way past it. */
function Obstacle({ dataset, problem, onProblem }: ObstacleProps) {
  if (!dataset) {
    return (
      <EmptyState
        icon={Table2}
        title="Choose the data to train on"
        description="Pick a stored data set above, or add one in Data Analysis."
      >
        <LinkButton to="/data">Go to Data Analysis</LinkButton>
      </EmptyState>
    );
  }
  const setRoles = <LinkButton to={rolesPath(dataset.id)}>Set the roles</LinkButton>;
  if (!dataset.roles?.target) {
    return (
      <EmptyState
        icon={Columns3}
        title="Say what the model should predict"
        description={`${dataset.name} needs an outcome column and a sensitive column first.`}
      >
        {setRoles}
      </EmptyState>
    );
  }
  const stored = dataset.roles.problem ?? "classification";
  return (
    <EmptyState
      icon={Columns3}
      title="The problem types differ"
      description={`You asked for ${problem}, but the roles of ${dataset.name} are set for ${stored} of ${dataset.roles.target}.`}
    >
      {setRoles}
      <Button variant="default" onClick={() => onProblem(stored)}>
        Continue with {stored}
      </Button>
    </EmptyState>
  );
}

const WORKFLOWS = [
  { path: "/modelling/search", label: "Search for the best model", icon: Telescope },
  { path: "/modelling/study", label: "Run a study", icon: Scale },
];

/** Links to what else can be started with the same data set and choices. */
export function Workflows({ params }: { params: URLSearchParams }) {
  const { pathname } = useLocation();
  return WORKFLOWS.filter(({ path }) => path !== pathname).map(({ path, label, icon: Icon }) => (
    <LinkButton key={path} to={`${path}?${params}`} variant="default" icon={Icon}>
      {label}
    </LinkButton>
  ));
}
