import { page, type Tab, tabbedPage } from "@/lib/routing";

const ownTabs: Tab[] = [
  { path: "", label: "Table", load: () => import("./table/TableTab") },
  { path: "roles", label: "Roles", load: () => import("./roles/RolesTab") },
];

export const dataRoutes = (tabs: Tab[]) => [
  page("/data", () => import("./landing/DataPage")),
  tabbedPage("/data/:datasetId", () => import("./DatasetPage"), [...ownTabs, ...tabs]),
];
