import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate, useSearchParams } from "react-router";

import { api, byId, type Schemas, unwrap } from "@/api/client";
import { type Column, type Roles } from "@/api/datasets";
import type { Report } from "@/api/reports";

export type Audit = Schemas["Audit"];
export type AuditSpec = Schemas["AuditSpec"];
export type StoredAudit = Schemas["StoredAudit"];

export interface ViewProps {
  stored: StoredAudit;
  audit: Audit;
  report: Report;
  columns: Column[];
}

export async function startAudit(dataset_id: string, spec: AuditSpec): Promise<string> {
  return (await unwrap(api.POST("/api/audits", { body: { dataset_id, spec } }))).analysis_id;
}

export function useAudit(id: string) {
  return useQuery({
    queryKey: ["audits", id],
    queryFn: () => unwrap(api.GET("/api/audits/{id}", byId(id))),
  });
}

/** The audit under the saved roles and the last audit's settings; it is started if need be. */
export function useCurrentAudit(datasetId: string, roles: Roles) {
  return useQuery({
    queryKey: ["current-audit", datasetId, roles],
    queryFn: () => unwrap(api.POST("/api/datasets/{id}/audit", byId(datasetId))),
    gcTime: 0,
  });
}

/** Audits again with some settings changed, and opens the new audit in the same view or at `place`. */
export function useAuditAgain(
  { dataset_id, spec }: StoredAudit,
  place: Record<string, string> = {},
) {
  const navigate = useNavigate();
  const [params] = useSearchParams();
  const kept = Object.entries({ view: params.get("view"), column: params.get("column"), ...place });
  return useMutation({
    mutationFn: (change: Partial<AuditSpec>) =>
      // The rules of an older stored format belong to the stored audit, and not to a new one.
      startAudit(dataset_id, {
        ...spec,
        ...change,
        roles: { ...(change.roles ?? spec.roles), rules: undefined },
      }),
    onSuccess: (audit) => {
      const search = new URLSearchParams({ audit });
      for (const [name, value] of kept) if (value) search.set(name, value);
      return navigate({ search: `${search}` });
    },
  });
}
