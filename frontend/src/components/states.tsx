import { Alert, Button, EmptyState as Empty, Group, Loader, Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Hourglass, Inbox, SearchX, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

import { useServerLost } from "@/api/connection";
import { errorMessage, isGone } from "@/api/errors";
import { LinkButton } from "./LinkButton";

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  description: ReactNode;
  /** The buttons that do it. */
  children?: ReactNode;
}

export function EmptyState({ icon: Icon = Inbox, title, description, children }: EmptyProps) {
  return (
    <Empty py={48} variant="light" icon={<Icon />} title={title} description={description}>
      {children && <Empty.Actions>{children}</Empty.Actions>}
    </Empty>
  );
}

/** Stands in for what a job is about to make. */
export function WorkingState(props: Pick<EmptyProps, "title" | "description">) {
  return useServerLost() ? (
    <EmptyState icon={Hourglass} title="Not finished" description="The server is not answering." />
  ) : (
    <EmptyState icon={Hourglass} {...props} />
  );
}

export function LoadingState({ label = "Loading" }: { label?: string }) {
  return (
    <Group role="status" data-loading-state justify="center" gap="sm" py={64}>
      <Loader size="sm" />
      <Text size="sm" c="dimmed">
        {label}…
      </Text>
    </Group>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  // The notice of the lost server says it all.
  if (useServerLost()) return null;
  if (isGone(error)) {
    return (
      <EmptyState
        icon={SearchX}
        title="This has been deleted, or never existed"
        description="It may have been deleted in another tab, by a command, or with its data set."
      >
        <LinkButton to="/history">Go to History</LinkButton>
      </EmptyState>
    );
  }
  return (
    <Alert color="red" icon={<CircleAlert />} title="This could not be shown">
      <Text size="sm">{errorMessage(error)}</Text>
      {onRetry && (
        <Button mt="sm" size="xs" variant="default" onClick={onRetry}>
          Try again
        </Button>
      )}
    </Alert>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  label?: string;
  children: (data: T) => ReactNode;
}

/** A query's loading state, its error, or its data. */
export function Loaded<T>({ query, label, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.isError) return <ErrorState error={query.error} onRetry={() => void query.refetch()} />;
  return <LoadingState label={label} />;
}
