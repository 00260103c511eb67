import { page } from "@/lib/routing";

export const knowledgeRoutes = [page("/knowledge", () => import("./KnowledgePage"))];
