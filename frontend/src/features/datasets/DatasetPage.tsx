import { Button } from "@mantine/core";
import { ArrowRight, FlaskConical, Pencil } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "react-router";

import { api, byId, unwrap } from "@/api/client";
import { rolesPath, useDataset } from "@/api/datasets";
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
                  <Button
                    component={Link}
                    to={`/modelling?dataset=${id}`}
                    variant="default"
                    leftSection={<FlaskConical size={16} />}
                  >
                    Build a model
                  </Button>
                ) : (
                  !choosingRoles && (
                    <Button
                      component={Link}
                      to={rolesPath(id)}
                      rightSection={<ArrowRight size={16} />}
                    >
                      Choose roles
                    </Button>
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
