import {
  ActionIcon,
  Anchor,
  Group,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { BookOpen, FlaskConical, History, Moon, Sun, Table2, Waypoints } from "lucide-react";
import { Suspense } from "react";
import { Link, Outlet, ScrollRestoration, useLocation } from "react-router";

import { LoadingState } from "@/components/states";
import { JobsIndicator } from "./JobsIndicator";
import { LostServer } from "./LostServer";
import classes from "./Shell.module.css";
import { SignOut } from "./SignIn";
import { Wordmark } from "./Wordmark";

export function Shell() {
  const { pathname } = useLocation();
  return (
    <>
      <header className={classes.header}>
        <div className={classes.bar}>
          <Anchor href="#content" c="white" className={classes.skip}>
            Skip to content
          </Anchor>
          <Link to="/" className={classes.home}>
            <Wordmark />
          </Link>
          <nav aria-label="Main" className={classes.tabs}>
            {navigation.map(({ label, icon: Icon, paths }) => (
              <Link
                key={label}
                to={paths[0]}
                className={classes.tab}
                aria-current={paths.some((path) => pathname.startsWith(path)) ? "page" : undefined}
              >
                <Icon size={16} />
                {label}
              </Link>
            ))}
          </nav>
          <Group gap="xs" wrap="nowrap">
            <JobsIndicator />
            <ColorSchemeToggle />
            <SignOut />
          </Group>
        </div>
      </header>
      <main id="content" tabIndex={-1} className={classes.main}>
        <LostServer />
        <Suspense fallback={<LoadingState />}>
          <Outlet />
        </Suspense>
      </main>
      <ScrollRestoration getKey={(location) => location.pathname} />
    </>
  );
}

function ColorSchemeToggle() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  return (
    <ActionIcon
      variant="transparent"
      c="gray.3"
      size="lg"
      aria-label={`Switch to the ${other} theme`}
      onClick={() => setColorScheme(other)}
    >
      {other === "dark" ? <Moon size={18} /> : <Sun size={18} />}
    </ActionIcon>
  );
}

/** A tab leads to its first path, and is current under any of them. */
const navigation = [
  { label: "Data Analysis", icon: Table2, paths: ["/data", "/audits", "/reviews"] },
  {
    label: "Experiment Modelling",
    icon: FlaskConical,
    paths: ["/modelling", "/experiments", "/runs", "/studies", "/searches"],
  },
  { label: "History", icon: History, paths: ["/history"] },
  { label: "Knowledge", icon: Waypoints, paths: ["/knowledge"] },
  { label: "Glossary", icon: BookOpen, paths: ["/glossary"] },
] as const;
