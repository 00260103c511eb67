import { Grid, Stack } from "@mantine/core";

import { PageHeader } from "@/components/PageHeader";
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
        <Grid gap="md" align="stretch">
          <Grid.Col span={{ base: 12, md: 8 }} display="grid">
            <UploadCard />
          </Grid.Col>
          <Grid.Col span={{ base: 12, md: 4 }} display="grid">
            <SampleCard />
          </Grid.Col>
        </Grid>
        <DatasetList />
        <PublicData />
      </Stack>
    </>
  );
}
