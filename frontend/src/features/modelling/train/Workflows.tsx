import { Button } from "@mantine/core";
import { Scale, Telescope } from "lucide-react";
import { Link, useLocation } from "react-router";

const WORKFLOWS = [
  { path: "/modelling/search", label: "Search for the best model", icon: Telescope },
  { path: "/modelling/study", label: "Run a study", icon: Scale },
];

/** Links to what else can be started with the same data set and choices. */
export function Workflows({ params }: { params: URLSearchParams }) {
  const { pathname } = useLocation();
  return WORKFLOWS.filter(({ path }) => path !== pathname).map(({ path, label, icon: Icon }) => (
    <Button
      key={path}
      component={Link}
      to={`${path}?${params}`}
      variant="default"
      leftSection={<Icon size={16} />}
    >
      {label}
    </Button>
  ));
}
