import { page } from "@/lib/routing";

export const historyRoutes = [
  page("/history", () => import("./HistoryPage")),
  page("/history/compare", () => import("./compare/ComparePage")),
];
