import { Compass } from "lucide-react";
import { useEffect } from "react";
import { createBrowserRouter, Navigate, useRouteError } from "react-router";

import { isServerLost, onConnectionChange } from "@/api/connection";
import { LinkButton } from "@/components/LinkButton";
import { EmptyState, ErrorState } from "@/components/states";

import { routes } from "./routes";
import { Shell } from "./Shell";

function RouteError() {
  const reload = () => window.location.reload();
  // The page may have failed only for want of its server.
  useEffect(() => onConnectionChange(() => isServerLost() || reload()), []);
  return <ErrorState error={useRouteError()} onRetry={reload} />;
}

function NotFound() {
  return (
    <EmptyState
      icon={Compass}
      title="There is no page here"
      description="Check the address, or start from your data."
    >
      <LinkButton to="/data">Go to Data Analysis</LinkButton>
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
