import {
  ActionIcon,
  Anchor,
  Badge,
  Box,
  Checkbox,
  Divider,
  Group,
  Paper,
  Stack,
  Text,
} from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import { Suspense } from "react";
import { Link } from "react-router";

import type { Schemas } from "@/api/client";
import { Breakable } from "@/components/Breakable";
import type { ExperimentSpec } from "@/components/runs/runs";
import { ExperimentSettings, RoleFacts, Settings } from "@/components/runs/settings";
import { LoadingState } from "@/components/states";
import { analysisPath } from "@/lib/analyses";
import { formatDate, humanize, plural } from "@/lib/format";

import type { Entry } from "./api";
import { EntryActions } from "./EntryActions";
import { EntryRuns } from "./EntryRuns";
import { StateBadge } from "./StateBadge";

const KIND_COLORS: Record<string, string> = { experiment: "brand", audit: "teal" };

interface Props {
  entry: Entry;
  open: boolean;
  selected: string[];
  onOpen: (open: boolean) => void;
  onSelect: (runIds: string[], on: boolean) => void;
}

export function EntryCard({ entry, open, selected, onOpen, onSelect }: Props) {
  const { name, kind, runs } = entry;
  const runIds = runs.map(({ id }) => id);
  const ticked = runIds.filter((id) => selected.includes(id)).length;
  const details = [
    entry.dataset_name,
    formatDate(entry.created_at),
    ...(kind === "experiment" || runs.length ? [plural(runs.length, "run")] : []),
  ];
  return (
    <Paper component="article" aria-label={name} withBorder>
      <Group p="sm" gap="sm" wrap="nowrap">
        <ActionIcon
          variant="subtle"
          color="gray"
          aria-label={`Details of ${name}`}
          aria-expanded={open}
          onClick={() => onOpen(!open)}
        >
          {open ? <ChevronDown size={18} /> : <ChevronRight size={18} />}
        </ActionIcon>
        <Box w={20} flex="none">
          {runs.length > 0 && (
            <Checkbox
              aria-label={`Select the runs of ${name}`}
              checked={ticked === runs.length}
              indeterminate={ticked > 0 && ticked < runs.length}
              onChange={() => onSelect(runIds, ticked < runs.length)}
            />
          )}
        </Box>
        <Group flex={1} miw={0} gap="4px 12px">
          <Box flex="1 1 16rem" miw={0}>
            <Anchor component={Link} to={analysisPath(entry)} fw={600} c="bright">
              <Breakable text={name} />
            </Anchor>
            <Text size="xs" c="dimmed">
              {details.join(" · ")}
            </Text>
          </Box>
          <StateBadge entry={entry} />
          <Badge color={KIND_COLORS[kind] ?? "gray"}>{humanize(kind)}</Badge>
        </Group>
        <EntryActions entry={entry} onDeleted={() => onSelect(runIds, false)} />
      </Group>
      {open && (
        <Suspense fallback={<LoadingState />}>
          <Divider />
          <Stack p="lg">
            <EntrySettings entry={entry} />
            {runs.length > 0 && <EntryRuns entry={entry} selected={selected} onSelect={onSelect} />}
          </Stack>
        </Suspense>
      )}
    </Paper>
  );
}

function EntrySettings({ entry: { kind, spec } }: { entry: Entry }) {
  if (kind === "experiment") return <ExperimentSettings spec={spec as ExperimentSpec} />;
  if (kind === "audit") return <RoleFacts roles={spec.roles as Schemas["Roles"]} />;
  return <Settings kind={kind} spec={spec} />;
}
