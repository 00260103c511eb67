import type { Tab } from "@/lib/routing";

export const individualsTab: Tab = {
  path: "individuals",
  label: "Individuals",
  load: () => import("./IndividualsTab"),
};
