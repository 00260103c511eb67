import { page, type Tab, tabbedPage } from "@/lib/routing";

const experimentTabs: Tab[] = [
  { path: "", label: "Baseline", load: () => import("./experiment/BaselineTab") },
  { path: "mitigate", label: "Mitigate", load: () => import("./experiment/MitigateTab") },
  { path: "results", label: "Before and after", load: () => import("./experiment/ResultsTab") },
];

const runTabs: Tab[] = [
  { path: "", label: "Overview", load: () => import("./run/OverviewTab") },
  { path: "fairness", label: "All metrics", load: () => import("./run/MetricsTab") },
  { path: "features", label: "Features", load: () => import("./run/FeaturesTab") },
  { path: "use", label: "Use this model", load: () => import("./run/UseTab") },
];

export const modellingRoutes = (moreRunTabs: Tab[] = []) => [
  page("/modelling/train", () => import("./train/TrainPage")),
  tabbedPage(
    "/experiments/:experimentId",
    () => import("./experiment/ExperimentPage"),
    experimentTabs,
  ),
  tabbedPage("/runs/:runId", () => import("./run/RunPage"), [...runTabs, ...moreRunTabs]),
];
