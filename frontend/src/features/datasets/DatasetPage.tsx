import { Button } from "@mantine/core";
import { FlaskConical, Pencil } from "lucide-react";
import { useState } from "react";
import { useLocation } from "react-router";

import { api, byId, unwrap } from "@/api/client";
import { rolesPath, useDataset } from "@/api/datasets";
import { LinkButton } from "@/components/LinkButton";
import { PageHeader } from "@/components/PageHeader";
import { RenameDialog } from "@/components/RenameDialog";
import { RouteTabs } from "@/components/RouteTabs";
import { Loaded } from "@/components/states";
import { plural } from "@/lib/format";
import { usePathParam } from "@/lib/routing";
import { describeRoles } from "./describeRoles";

export default function DatasetPage() {
  const id = usePathParam("datasetId");
  const choosingRoles = /\/(roles|review)$/.test(useLocation().pathname);
  const [renaming, setRenaming] = useState(false);
  const rename = (name: string) =>
    unwrap(api.PATCH("/api/datasets/{id}", { ...byId(id), body: { name } }));
  return (
    <Loaded query={useDataset(id)}>
      {({ name, rows, columns, roles }) => (
        <>
          <PageHeader
            title={name}
            trail={[{ label: "Data Analysis", to: "/data" }]}
            description={[
              plural(rows, "row"),
              plural(columns.length, "column"),
              ...(roles ? [describeRoles(roles)] : []),
            ].join(" · ")}
            actions={
              <>
                <Button
                  variant="subtle"
                  leftSection={<Pencil size={16} />}
                  onClick={() => setRenaming(true)}
                >
                  Rename
                </Button>
                {roles ? (
                  <LinkButton to={`/modelling?dataset=${id}`} variant="default" icon={FlaskConical}>
                    Build a model
                  </LinkButton>
                ) : (
                  !choosingRoles && (
                    <LinkButton to={rolesPath(id)} onward>
                      Choose roles
                    </LinkButton>
                  )
                )}
              </>
            }
          />
          {renaming && (
            <RenameDialog
              kind="data set"
              name={name}
              save={rename}
              onClose={() => setRenaming(false)}
            />
          )}
          <RouteTabs key={id} />
        </>
      )}
    </Loaded>
  );
}
