import { type ComponentType, lazy } from "react";
import { type RouteObject, useParams } from "react-router";

type Load = () => Promise<{ default: ComponentType }>;

/** One tab of a page; the path "" is the tab that opens first. */
export interface Tab {
  path: string;
  label: string;
  load: Load;
}

/** A route whose code is fetched when it is first opened. */
export function page(path: string, load: Load): RouteObject {
  return { path, Component: lazy(load) };
}

/** A page that renders `<RouteTabs />`, with tabs that may come from other features. */
export function tabbedPage(path: string, load: Load, tabs: Tab[]): RouteObject {
  return {
    path,
    Component: lazy(load),
    handle: { tabs },
    children: tabs.map((tab) =>
      tab.path ? page(tab.path, tab.load) : { index: true, Component: lazy(tab.load) },
    ),
  };
}

/** A parameter of the current route's path, such as `datasetId`. */
export function usePathParam(name: string): string {
  const value = useParams()[name];
  if (value === undefined) throw new Error(`The route has no parameter ${name}.`);
  return value;
}
