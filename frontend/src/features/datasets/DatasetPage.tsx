import { Button } from "@mantine/core";
import { ArrowRight, FlaskConical } from "lucide-react";
import { Link, useMatch } from "react-router";

import { rolesPath, useDataset } from "@/api/datasets";
import { PageHeader } from "@/components/PageHeader";
import { RouteTabs } from "@/components/RouteTabs";
import { Loaded } from "@/components/states";
import { plural } from "@/lib/format";
import { usePathParam } from "@/lib/routing";
import { describeRoles } from "./describeRoles";

export default function DatasetPage() {
  const id = usePathParam("datasetId");
  const choosingRoles = useMatch("/data/:datasetId/roles");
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
              roles ? (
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
              )
            }
          />
          <RouteTabs key={id} />
        </>
      )}
    </Loaded>
  );
}
