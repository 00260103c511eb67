import { page } from "@/lib/routing";

export const searchRoutes = [
  page("/modelling/search", () => import("./NewSearchPage")),
  page("/searches/:searchId", () => import("./SearchPage")),
];
