import type { RouteObject } from "react-router";

/** Every feature's routes, one line each. */
// prettier-ignore
export const featureRoutes: RouteObject[] = [
];
