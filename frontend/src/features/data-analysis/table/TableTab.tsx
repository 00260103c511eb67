import { Stack } from "@mantine/core";

import { useDataset } from "@/api/datasets";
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
        </Stack>
      )}
    </Loaded>
  );
}
