import type { RouteObject } from "react-router";

import { auditRoutes, auditTab } from "@/features/data-analysis/audit/routes";
import { causalTab } from "@/features/data-analysis/causal/routes";
import { dataRoutes } from "@/features/data-analysis/routes";
import { glossaryRoutes } from "@/features/glossary/routes";
import { historyRoutes } from "@/features/history/routes";
import { knowledgeRoutes } from "@/features/knowledge/routes";
import { individualsTab } from "@/features/modelling/individual/routes";
import { modellingRoutes } from "@/features/modelling/routes";
import { searchRoutes } from "@/features/modelling/search/routes";
import { studyRoutes } from "@/features/modelling/study/routes";
import { wizardRoutes } from "@/features/modelling/wizard/routes";

/** Every feature's routes, one line each. */
// prettier-ignore
export const featureRoutes: RouteObject[] = [
  ...dataRoutes([auditTab, causalTab]),
  ...auditRoutes,
  ...modellingRoutes([individualsTab]),
  ...historyRoutes,
  ...searchRoutes,
  ...wizardRoutes,
  ...studyRoutes,
  ...knowledgeRoutes,
  ...glossaryRoutes,
];
