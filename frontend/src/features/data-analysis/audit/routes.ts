import { page, type Tab } from "@/lib/routing";

export const auditTab: Tab = { path: "audit", label: "Audit", load: () => import("./AuditTab") };

export const auditRoutes = [page("/audits/:auditId", () => import("./AuditRedirect"))];
