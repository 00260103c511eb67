import { Tabs } from "@mantine/core";
import { Suspense } from "react";
import { Outlet, useLocation, useMatches, useNavigate } from "react-router";

import { ArrivalNotes } from "./ArrivalNotes";
import { LoadingState } from "./states";

/** The tabs that `app/routes.ts` gives the page, and the open one below them. */
export function RouteTabs() {
  const { pathname } = useLocation();
  const navigate = useNavigate();
  const owner = useMatches().findLast((match) => match.handle);
  if (!owner) throw new Error("RouteTabs belongs in a page with tabs.");
  const base = owner.pathname.replace(/\/$/, "");
  const { tabs } = owner.handle as { tabs: { path: string; label: string }[] };
  const open = `/${pathname.slice(base.length).split("/")[1] ?? ""}`;
  return (
    <Tabs value={open} onChange={(tab) => void navigate(base + (tab === "/" ? "" : tab))}>
      <Tabs.List mb="lg">
        {tabs.map(({ path, label }) => (
          <Tabs.Tab key={path} value={`/${path}`} fw={500}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={open}>
        <ArrivalNotes />
        <Suspense fallback={<LoadingState />}>
          <Outlet />
        </Suspense>
      </Tabs.Panel>
    </Tabs>
  );
}
