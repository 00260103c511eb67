/** The one-click answers to what preparing the table asked or assumed. */

import type { Schemas } from "@/api/client";
import type { Roles } from "@/api/datasets";
import { quoted } from "@/lib/format";
import { including } from "@/lib/roles";
import { alsoMarking, naming } from "./changes";

export interface Offer {
  label: string;
  change: Partial<Roles>;
}

/** What a value of this column means as an answer, and as none. */
function meanings(roles: Roles, column: string): [answer: string, none: string] {
  if (roles.problem !== "regression" && [roles.target, roles.decision].includes(column)) {
    return ["is unfavorable", "means no decision"];
  }
  return [
    "is a real value",
    roles.sensitive.includes(column) ? "means unknown" : "means not given",
  ];
}

const takeAs = (roles: Roles, role: "weight" | "count", column: string): Offer => ({
  label: `Use it as the ${role}`,
  change: naming(roles, role, column),
});

export function answersTo({ field, column, values }: Schemas["RolesFault"], roles: Roles): Offer[] {
  if (!column) return [];
  if (field === "count") {
    const ignore = including(roles.ignore, [column]);
    return [takeAs(roles, field, column), { label: "Each row is one person", change: { ignore } }];
  }
  const [answer, none] = meanings(roles, column);
  return values.flatMap((value) => [
    { label: `${quoted(value)} ${answer}`, change: alsoMarking(roles, "answer", column, value) },
    { label: `${quoted(value)} ${none}`, change: alsoMarking(roles, "no_answer", column, value) },
  ]);
}

export function offersFor(
  notice: Schemas["Notice"],
  effect: Schemas["RolesEffect"],
  roles: Roles,
): Offer[] {
  const { kind, column } = notice;
  const keep = { keep: including(roles.keep, [column]) };
  switch (kind) {
    case "weight":
    case "count":
      return [
        ...(roles[kind] === column ? [] : [takeAs(roles, kind, column)]),
        {
          label: "It is an ordinary column",
          change: { ...keep, ...(roles[kind] === column && { [kind]: null }) },
        },
      ];
    case "copy_of_group":
    case "protected":
    case "known_afterwards":
      return [{ label: "Keep it", change: keep }];
    case "determines_outcome":
      return [roles.sensitive, roles.static, roles.legitimate, roles.keep].flat().includes(column)
        ? []
        : [{ label: "Leave it out", change: { ignore: including(roles.ignore, [column]) } }];
    case "unknown_values": {
      // A column's first notice of this kind is the one that lists its non-answers.
      const first = effect.notices.find((other) => other.kind === kind && other.column === column);
      return (first === notice ? (effect.assumed_non_answers[column] ?? []) : []).map((value) => ({
        label: `${quoted(value)} ${meanings(roles, column)[0]}`,
        change: alsoMarking(roles, "answer", column, value),
      }));
    }
    default:
      return [];
  }
}
