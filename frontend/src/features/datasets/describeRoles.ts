import type { Roles } from "@/api/datasets";
import { formatList } from "@/lib/format";

/** Which rows count, and how much: "weighted by w", "only where region is North". */
export function describeRows({ weight, count, where = {} }: Roles): string[] {
  const conditions = Object.entries(where)
    .filter(([, values]) => values.length)
    .map(([name, values]) => `${name} is ${values.join(" or ")}`);
  return [
    ...(count ? [`counted by ${count}`] : []),
    ...(weight ? [`weighted by ${weight}`] : []),
    ...(conditions.length ? [`only where ${formatList(conditions)}`] : []),
  ];
}

/** "loan_status by gender and age, weighted by w". */
export function describeRoles(roles: Roles): string {
  const subject = `${roles.target ?? roles.decision ?? roles.score} by ${formatList(roles.sensitive)}`;
  return [subject, ...describeRows(roles)].join(", ");
}
