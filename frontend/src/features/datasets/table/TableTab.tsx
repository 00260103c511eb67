import { Stack } from "@mantine/core";

import { rolesPath, useDataset } from "@/api/datasets";
import { NextStep } from "@/components/NextStep";
import { Loaded } from "@/components/states";
import { usePathParam } from "@/lib/routing";
import { ColumnProfiles } from "./ColumnProfiles";
import { ReadingSection } from "./ReadingSection";
import { RowsPreview } from "./RowsPreview";

export default function TableTab() {
  return (
    <Loaded query={useDataset(usePathParam("datasetId"))}>
      {(dataset) => (
        <Stack>
          <ReadingSection dataset={dataset} />
          <RowsPreview key={dataset.data_hash} dataset={dataset} />
          <ColumnProfiles dataset={dataset} />
          {dataset.roles ? (
            <NextStep to={`/data/${dataset.id}/audit`} action="Open the audit">
              If the table was read rightly, see how the groups fare.
            </NextStep>
          ) : (
            <NextStep to={rolesPath(dataset.id)} action="Go on to the roles">
              If the table was read rightly, say which columns hold the outcome and the groups.
            </NextStep>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
