import { formatList } from "@/lib/format";

import type { Roles } from "./datasetCalls";

/** "loan_status by gender and age". */
export function describeRoles(roles: Roles): string {
  return `${roles.target ?? roles.decision ?? roles.score} by ${formatList(roles.sensitive)}`;
}
