import { Alert, Box, Button, Group, SegmentedControl, Stack } from "@mantine/core";
import { Info, TriangleAlert } from "lucide-react";
import { useState } from "react";

import { NumberField } from "@/components/forms/NumberField";
import { Loaded } from "@/components/states";
import { formatCount } from "@/lib/format";
import { useUrlParams } from "@/lib/useUrlParams";

import { useOpenRow } from "./address";
import { useSetup } from "./api";
import { FilterView } from "./find/FilterView";
import { MapView } from "./find/MapView";
import { GroupsView } from "./groups/GroupsView";
import { PersonView } from "./person/PersonView";

const MAP = { value: "map", label: "Map and pairs", View: MapView };
const VIEWS = [
  MAP,
  { value: "filter", label: "Filter", View: FilterView },
  { value: "person", label: "One person", View: PersonView },
  { value: "groups", label: "Across groups", View: GroupsView },
];

export default function IndividualsTab() {
  const [params, update] = useUrlParams();
  const { value, View } = VIEWS.find((view) => view.value === params.get("view")) ?? MAP;
  return (
    <Loaded query={useSetup()} label="Loading the model">
      {(setup) => (
        <Stack>
          <Group justify="space-between">
            <Box maw="100%" style={{ overflowX: "auto" }}>
              <SegmentedControl
                aria-label="View of individuals"
                data={VIEWS}
                value={value}
                onChange={(view) => update({ view })}
              />
            </Box>
            <RowJump rows={setup.rows} />
          </Group>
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
          <View setup={setup} />
        </Stack>
      )}
    </Loaded>
  );
}

function RowJump({ rows }: { rows: number }) {
  const [number, setNumber] = useState<number>();
  const open = useOpenRow();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (number) open(number - 1);
      }}
    >
      <Group gap="xs" wrap="nowrap">
        <NumberField
          aria-label="Row number"
          placeholder={`Row 1 to ${formatCount(rows)}`}
          w={170}
          allowDecimal={false}
          allowNegative={false}
          value={number}
          onChange={setNumber}
        />
        <Button type="submit" variant="default">
          Open row
        </Button>
      </Group>
    </form>
  );
}
