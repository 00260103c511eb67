import type { Tab } from "@/lib/routing";

export const causalTab: Tab = {
  path: "causal",
  label: "Causal paths",
  load: () => import("./CausalTab"),
};
