import type { RouteObject } from "react-router";

import { dataRoutes } from "@/features/data-analysis/routes";
import { historyRoutes } from "@/features/history/routes";
import { modellingRoutes } from "@/features/modelling/routes";

/** Every feature's routes, one line each. */
// prettier-ignore
export const featureRoutes: RouteObject[] = [
  ...dataRoutes([]),
  ...modellingRoutes(),
  ...historyRoutes,
];
