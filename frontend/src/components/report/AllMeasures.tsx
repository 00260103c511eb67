import { type Report, sectionOf } from "@/api/reports";
import { type Assessment, GroupRatesChart } from "../charts/GroupRatesChart";
import { Section } from "../Section";
import { Blocks, Sections } from "./Blocks";

interface Props {
  report: Report;
  assessment: Assessment;
  before?: Assessment;
}

/** Every rate, notion and metric of an audit or a run. */
export function AllMeasures({ report, assessment, before }: Props) {
  const after = before ? " The tables hold the rates after mitigation." : "";
  return (
    <>
      <Section
        title="Groups"
        description={`How each group fares. Ranges are 95% intervals.${after}`}
      >
        <GroupRatesChart assessment={assessment} before={before} />
        <Blocks blocks={sectionOf(report, "groups").filter(({ kind }) => kind === "table")} />
      </Section>
      <Sections report={report} ids={["notions", "absent"]} />
    </>
  );
}
