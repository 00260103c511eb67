import { Stack } from "@mantine/core";

import { PageHeader } from "@/components/PageHeader";
import { SideBySide } from "@/components/SideBySide";
import { DatasetList } from "./DatasetList";
import { PublicData } from "./PublicData";
import { SampleCard } from "./SampleCard";
import { UploadCard } from "./UploadCard";

export default function DataPage() {
  return (
    <>
      <PageHeader
        title="Data Analysis"
        description="Bring a table with one row for each person or decision. Confirm three answers about it, and read on one page whether there is a problem, why, and what to do."
      />
      <Stack>
        <SideBySide first={8} level>
          <UploadCard />
          <SampleCard />
        </SideBySide>
        <DatasetList />
        <PublicData />
      </Stack>
    </>
  );
}
