import { page } from "@/lib/routing";

export const studyRoutes = [
  page("/modelling/study", () => import("./NewStudyPage")),
  page("/studies/:studyId", () => import("./StudyPage")),
];
