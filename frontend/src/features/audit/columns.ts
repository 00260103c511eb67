/** An audit of several sensitive columns, each on its own, seen one column at a time. */

import type { Report } from "@/api/reports";
import type { Audit, StoredAudit, ViewProps } from "./api";

/** The most serious first. Where groups are crossed, or of one column, the only one has no name. */
export function columnsOf({ result }: StoredAudit): string[] {
  const names = Object.keys(result?.by_column ?? {});
  // A name such as "2" would come first among an object's keys.
  const listed = [...new Set(result?.comparisons.map(({ column }) => column))];
  return names.length ? (listed.length ? listed : names) : [""];
}

export function narrowed(whole: ViewProps, column: string): ViewProps {
  const own: Audit | undefined = whole.audit.by_column[column];
  if (!own) return whole;
  const sections = whole.report.sections.filter(({ about }) => !about || about === column);
  const report: Report = { ...whole.report, sections };
  return { ...whole, audit: { ...own, id: whole.audit.id }, report };
}
