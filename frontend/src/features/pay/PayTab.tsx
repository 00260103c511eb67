import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { SlidersHorizontal, Users } from "lucide-react";
import { Suspense } from "react";
import { Navigate, useSearchParams } from "react-router";

import { type Dataset, useDataset } from "@/api/datasets";
import { useJob } from "@/api/jobs";
import { sectionOf, useReport } from "@/api/reports";
import { DownloadButton } from "@/components/DownloadButton";
import { JobProgress } from "@/components/JobProgress";
import { NextStep } from "@/components/NextStep";
import { Blocks, Sections } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { ReportActions } from "@/components/ReportActions";
import { Section } from "@/components/Section";
import { StatGrid } from "@/components/Stat";
import { Loaded, LoadingState } from "@/components/states";
import { analysisPath } from "@/lib/analyses";
import { usePathParam } from "@/lib/routing";
import { type StoredPay, useLatestPay, usePay } from "./api";
import { PayForm } from "./PayForm";

export default function PayTab() {
  const id = useSearchParams()[0].get("pay");
  return (
    <Loaded query={useDataset(usePathParam("datasetId"))}>
      {(dataset) =>
        id ? <OnePay key={id} id={id} dataset={dataset} /> : <LatestOrNew dataset={dataset} />
      }
    </Loaded>
  );
}

function LatestOrNew({ dataset }: { dataset: Dataset }) {
  return (
    <Loaded query={useLatestPay(dataset.id)}>
      {({ id }) =>
        id ? (
          <Navigate replace to={`?pay=${id}`} />
        ) : (
          <Section
            title="Pay gaps"
            description="For a payroll: the figures that employers report, the gap that remains among people alike, and what it costs to close. Check the columns, which are suggested by their names."
          >
            <PayForm dataset={dataset} />
          </Section>
        )
      }
    </Loaded>
  );
}

function OnePay({ id, dataset }: { id: string; dataset: Dataset }) {
  const query = usePay(id);
  return (
    <Loaded query={query}>
      {(stored) => {
        // Another data set's name must not stand over these numbers.
        if (stored.dataset_id !== dataset.id) return <Navigate replace to={analysisPath(stored)} />;
        return (
          <Stack>
            <Group justify="flex-end" gap="xs">
              <SettingsButton stored={stored} dataset={dataset} />
              {stored.result && <ReportActions analysisId={id} />}
            </Group>
            {stored.result ? (
              <Results stored={stored} />
            ) : (
              <Running stored={stored} onEnd={() => void query.refetch()} />
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}

function Running({ stored, onEnd }: { stored: StoredPay; onEnd: () => void }) {
  const job = useJob(stored.job.id, onEnd).data ?? stored.job;
  return (
    <Section title={stored.name}>
      <JobProgress job={job} />
    </Section>
  );
}

function SettingsButton({ stored, dataset }: { stored: StoredPay; dataset: Dataset }) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" leftSection={<SlidersHorizontal size={16} />} onClick={open}>
        Settings
      </Button>
      <Modal opened={opened} onClose={close} title="Pay settings" size={1040}>
        <Suspense fallback={<LoadingState />}>
          <PayForm dataset={dataset} from={stored} />
        </Suspense>
      </Modal>
    </>
  );
}

function Results({ stored }: { stored: StoredPay }) {
  const report = useReport(stored.id);
  return (
    <>
      <StatGrid>
        <Blocks blocks={report.lead} />
      </StatGrid>
      <Section title="Findings" description={report.caveat}>
        <Findings led findings={report.findings} />
      </Section>
      <Sections report={report} ids={["figures", "adjusted", "categories"]} />
      {stored.result?.raised_to && (
        <Section title="What it costs to close the gap">
          <Blocks blocks={sectionOf(report, "raises")} />
          <Group>
            <DownloadButton
              href={`/api/analyses/${stored.id}/tables/raises?format=xlsx`}
              icon={Users}
            >
              Download the list of people
            </DownloadButton>
            <Text size="sm" c="dimmed">
              It holds each person&apos;s pay and raise, so it is not part of the report.
            </Text>
          </Group>
        </Section>
      )}
      <NextStep to="/history?kind=pay" action="Open History">
        Download the report to share these figures. Each analysis is kept, to compare with later.
      </NextStep>
    </>
  );
}
