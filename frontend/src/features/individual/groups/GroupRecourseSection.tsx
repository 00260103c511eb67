import { Alert, Divider, SimpleGrid } from "@mantine/core";
import { Timer } from "lucide-react";

import { IntervalChart } from "@/components/charts/IntervalChart";
import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { formatCount, formatPercent, plural } from "@/lib/format";
import { useRecourseSpec } from "../address";
import { type RecourseSpec, type Setup, useGroupRecourse } from "../api";
import { JobResult } from "../JobResult";
import { RecourseForm } from "../RecourseForm";
import { EFFORT, Notes } from "../results";

export function GroupRecourseSection({ setup }: { setup: Setup }) {
  const [ofOneRow] = useRecourseSpec("recourse");
  const [spec, save] = useRecourseSpec("compared");
  return (
    <Section
      title="Is recourse equally within reach?"
      description="The same search, for every test row that lacks the wanted result."
    >
      <RecourseForm
        columns={setup.columns}
        initial={spec ?? ofOneRow}
        action="Compare the groups"
        onSubmit={save}
      />
      {spec && <Comparison spec={spec} />}
    </Section>
  );
}

function Comparison({ spec }: { spec: RecourseSpec }) {
  const query = useGroupRecourse(spec);
  if (query.error) return <FormError error={query.error} />;
  return (
    <JobResult query={query}>
      {({ groups, cut_short, notes }) => (
        <>
          <Divider />
          {cut_short > 0 && (
            <Alert color="yellow" icon={<Timer size={18} />}>
              The time budget cut {plural(cut_short, "search", "searches")} short, so these shares
              may be too low. Allow more seconds for a row.
            </Alert>
          )}
          <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
            <IntervalChart
              title="Share with recourse"
              description="Of those who need it."
              names={groups.map(
                (g) => `${g.group} (${formatCount(g.found)} of ${formatCount(g.searched)})`,
              )}
              axisLabel="Share with an option"
              format={formatPercent}
              series={[{ name: "Share", estimates: groups.map(({ share }) => share) }]}
            />
            <IntervalChart
              title="Mean effort"
              description="Of each person's easiest option, where there is one."
              names={groups.map(({ group }) => group)}
              axisLabel="Effort"
              series={[{ name: "Effort", estimates: groups.map(({ effort }) => effort) }]}
            />
          </SimpleGrid>
          <Notes
            notes={[
              ...groups
                .filter(({ searched, rejected }) => searched < rejected)
                .map((g) => `${g.group}: a seeded sample of ${plural(g.rejected, "row")}.`),
              ...notes,
              EFFORT,
            ]}
          />
        </>
      )}
    </JobResult>
  );
}
