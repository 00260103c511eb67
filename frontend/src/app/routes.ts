import { type ComponentType, lazy } from "react";
import type { RouteObject } from "react-router";

type Load = () => Promise<{ default: ComponentType }>;

const tab = (path: string, label: string, load: Load) => ({ path, label, Component: lazy(load) });

/** Its code is fetched when it is first opened. A page with tabs renders `<RouteTabs />`. */
function page(path: string, load: Load, tabs?: ReturnType<typeof tab>[]): RouteObject {
  return {
    path,
    Component: lazy(load),
    handle: tabs && { tabs },
    children: tabs?.map(({ path, Component }) =>
      path ? { path, Component } : { index: true, Component },
    ),
  };
}

export const routes = [
  page("/data", () => import("@/features/datasets/landing/DataPage")),
  page("/data/:datasetId", () => import("@/features/datasets/DatasetPage"), [
    tab("review", "Review", () => import("@/features/datasets/questions/QuestionsTab")),
    tab("", "Table", () => import("@/features/datasets/table/TableTab")),
    tab("roles", "Roles", () => import("@/features/datasets/roles/RolesTab")),
    tab("audit", "Audit", () => import("@/features/audit/AuditTab")),
    tab("pay", "Pay", () => import("@/features/pay/PayTab")),
    tab("causal", "Causal paths", () => import("@/features/causal/CausalTab")),
  ]),
  page("/reviews/:reviewId", () => import("@/features/review/ReviewPage")),
  page("/audits/:auditId", () => import("@/features/audit/AuditRedirect")),
  page("/modelling", () => import("@/features/wizard/WizardPage")),
  page("/modelling/train", () => import("@/features/experiment/TrainPage")),
  page("/modelling/search", () => import("@/features/search/NewSearchPage")),
  page("/modelling/study", () => import("@/features/study/NewStudyPage")),
  page("/experiments/:experimentId", () => import("@/features/experiment/ExperimentPage"), [
    tab("", "Baseline", () => import("@/features/experiment/BaselineTab")),
    tab("mitigate", "Mitigate", () => import("@/features/experiment/MitigateTab")),
    tab("results", "Before and after", () => import("@/features/experiment/ResultsTab")),
  ]),
  page("/runs/:runId", () => import("@/features/experiment/run/RunPage"), [
    tab("", "Overview", () => import("@/features/experiment/run/OverviewTab")),
    tab("fairness", "All metrics", () => import("@/features/experiment/run/MetricsTab")),
    tab("features", "Features", () => import("@/features/experiment/run/FeaturesTab")),
    tab("use", "Use this model", () => import("@/features/experiment/run/UseTab")),
    tab("individuals", "Individuals", () => import("@/features/individual/IndividualsTab")),
  ]),
  page("/searches/:searchId", () => import("@/features/search/SearchPage")),
  page("/studies/:studyId", () => import("@/features/study/StudyPage")),
  page("/history", () => import("@/features/history/HistoryPage")),
  page("/history/compare", () => import("@/features/history/compare/ComparePage")),
  page("/knowledge", () => import("@/features/knowledge/KnowledgePage")),
  page("/glossary", () => import("@/features/glossary/GlossaryPage")),
];
