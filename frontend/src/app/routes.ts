import type { RouteObject } from "react-router";

import { dataRoutes } from "@/features/data-analysis/routes";

/** Every feature's routes, one line each. */
// prettier-ignore
export const featureRoutes: RouteObject[] = [
  ...dataRoutes([]),
];
