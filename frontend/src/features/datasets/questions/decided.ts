/** The first two questions ask about one column, whichever role it has. */

import type { Column, Roles } from "@/api/datasets";
import { excluding } from "@/lib/roles";
import { naming, NO_NAMED_GROUPS } from "../roles/changes";

type Change = Partial<Roles>;

export const decidedColumn = (roles: Roles) => roles.decision ?? roles.score ?? roles.target;

/** It is the target, unless there is a later outcome to check it against. */
export function deciding(roles: Roles, { name, favorable, is_amount }: Column): Change {
  const freed = { ignore: excluding(roles.ignore, [name]), score: null, favorable_score: null };
  if (roles.decision && roles.target !== name && !is_amount && roles.problem !== "regression") {
    return { ...naming(roles, "decision", name), ...freed, favorable_decision: favorable };
  }
  return {
    ...naming(roles, "target", name),
    ...freed,
    decision: null,
    favorable_decision: [],
    problem: is_amount ? "regression" : "classification",
    favorable: is_amount ? [] : favorable,
  };
}

/** Naming what happened afterwards makes a lone target the decision. */
export function followedBy(roles: Roles, outcome: Column | undefined): Change {
  const lone = !roles.decision && !roles.score;
  return {
    ...(lone && { decision: roles.target, favorable_decision: roles.favorable }),
    ...naming(roles, "target", outcome?.name ?? null),
    ignore: excluding(roles.ignore, [outcome?.name ?? null]),
    favorable: roles.problem === "regression" ? [] : (outcome?.favorable ?? []),
  };
}

/** The roles as they are for one protected column on its own. */
export function forColumn(roles: Roles, name: string): Roles {
  if (roles.sensitive.length === 1) return roles;
  const cuts = roles.cuts?.[name];
  return { ...roles, sensitive: [name], cuts: cuts ? { [name]: cuts } : {}, ...NO_NAMED_GROUPS };
}
