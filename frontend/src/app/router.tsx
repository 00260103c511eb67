import { Button } from "@mantine/core";
import { Compass } from "lucide-react";
import { createBrowserRouter, Link, Navigate, useRouteError } from "react-router";

import { EmptyState, ErrorState } from "@/components/states";

import { routes } from "./routes";
import { Shell } from "./Shell";

function RouteError() {
  return <ErrorState error={useRouteError()} onRetry={() => window.location.reload()} />;
}

function NotFound() {
  return (
    <EmptyState
      icon={Compass}
      title="There is no page here"
      description="Check the address, or start from your data."
    >
      <Button component={Link} to="/data">
        Go to Data Analysis
      </Button>
    </EmptyState>
  );
}

export const router = createBrowserRouter([
  {
    Component: Shell,
    ErrorBoundary: RouteError,
    children: [
      {
        // Below the shell, so that a failing page leaves the navigation usable.
        ErrorBoundary: RouteError,
        children: [
          { index: true, element: <Navigate to="/data" replace /> },
          ...routes,
          { path: "*", Component: NotFound },
        ],
      },
    ],
  },
]);
