import { page } from "@/lib/routing";

export const glossaryRoutes = [page("/glossary", () => import("./GlossaryPage"))];
