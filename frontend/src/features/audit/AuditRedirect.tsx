import { Navigate } from "react-router";

import { Loaded } from "@/components/states";
import { usePathParam } from "@/lib/routing";

import { useAudit } from "./api";

/** An audit's own address leads to its place among its data set's tabs. */
export default function AuditRedirect() {
  return (
    <Loaded query={useAudit(usePathParam("auditId"))}>
      {({ id, dataset_id }) => <Navigate replace to={`/data/${dataset_id}/audit?audit=${id}`} />}
    </Loaded>
  );
}
