import { page } from "@/lib/routing";

export const wizardRoutes = [page("/modelling", () => import("./WizardPage"))];
