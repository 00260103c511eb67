import type { Schemas } from "@/api/client";

/** Audits and runs both carry these fields. */
export type Assessment = Pick<
  Schemas["Run"],
  "groups" | "pair" | "metrics" | "notions" | "absent" | "notes"
>;
