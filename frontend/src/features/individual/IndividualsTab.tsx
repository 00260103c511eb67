import { Alert, Button, Group } from "@mantine/core";
import { Info, TriangleAlert } from "lucide-react";
import { useState } from "react";

import { useCurrentRun } from "@/api/runs";
import { Form } from "@/components/forms/Form";
import { NumberField } from "@/components/forms/NumberField";
import { NextStep } from "@/components/NextStep";
import { Loaded } from "@/components/states";
import { ViewSwitch } from "@/components/ViewSwitch";
import { formatCount } from "@/lib/format";
import { useOpenRow } from "./address";
import { type Setup, useSetup } from "./api";
import { FilterView } from "./find/FilterView";
import { MapView } from "./find/MapView";
import { FlipsSection } from "./groups/FlipsSection";
import { GroupRecourseSection } from "./groups/GroupRecourseSection";
import { MetricsSection } from "./groups/MetricsSection";
import { PersonView } from "./person/PersonView";

export default function IndividualsTab() {
  return (
    <Loaded query={useSetup()} label="Loading the model">
      {(setup) => (
        <ViewSwitch
          label="View of individuals"
          views={[
            { value: "map", label: "Map and pairs", View: MapView },
            { value: "filter", label: "Filter", View: FilterView },
            { value: "person", label: "One person", View: PersonView },
            { value: "groups", label: "Across groups", View: GroupsView },
          ]}
          viewProps={{ setup }}
          actions={<RowJump rows={setup.rows} />}
        >
          {setup.refit && (
            <Alert color={setup.refit.matches ? "gray" : "red"} icon={<TriangleAlert size={18} />}>
              {setup.refit.message}
            </Alert>
          )}
          {setup.batch_note && (
            <Alert color="yellow" icon={<Info size={18} />}>
              {setup.batch_note} The decisions shown are those of the test rows as one batch.
            </Alert>
          )}
        </ViewSwitch>
      )}
    </Loaded>
  );
}

function RowJump({ rows }: { rows: number }) {
  const [number, setNumber] = useState<number>();
  const open = useOpenRow();
  return (
    <Form
      onSubmit={() => {
        if (number) open(number - 1);
      }}
    >
      <Group gap="xs" wrap="nowrap">
        <NumberField
          aria-label="Row number"
          placeholder={`Row 1 to ${formatCount(rows)}`}
          w={170}
          allowDecimal={false}

          value={number}
          onChange={setNumber}
        />
        <Button type="submit" variant="default">
          Open row
        </Button>
      </Group>
    </Form>
  );
}

function GroupsView({ setup }: { setup: Setup }) {
  const { run } = useCurrentRun();
  return (
    <>
      <MetricsSection />
      {!setup.batch_note && (
        <>
          <FlipsSection setup={setup} />
          <GroupRecourseSection setup={setup} />
        </>
      )}
      <NextStep to={`/runs/${run.id}/use`} action="Decide new rows">
        If you can accept these differences, put the model to use.
      </NextStep>
    </>
  );
}
