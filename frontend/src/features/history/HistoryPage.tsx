import { Button, Group, Paper, SegmentedControl, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { History, ListOrdered, SearchX } from "lucide-react";
import { useEffect, useEffectEvent } from "react";

import { useDatasets } from "@/api/datasets";
import { NameSelect } from "@/components/forms/NameSelect";
import { SearchBox } from "@/components/forms/SearchBox";
import { LinkButton } from "@/components/LinkButton";
import { PageHeader } from "@/components/PageHeader";
import { Pager } from "@/components/Pager";
import { EmptyState, Loaded } from "@/components/states";
import { comparisonPath, MOST_COMPARED_RUNS } from "@/lib/analyses";
import { plural } from "@/lib/format";
import { useUrlParams } from "@/lib/routing";
import { PAGE_SIZE, useHistory } from "./api";
import { EntryCard } from "./EntryCard";

const KINDS = [
  { value: "", label: "All" },
  { value: "review", label: "Reviews" },
  { value: "audit", label: "Audits" },
  { value: "pay", label: "Pay" },
  { value: "experiment", label: "Experiments" },
  { value: "study", label: "Studies" },
  { value: "search", label: "Searches" },
];

export default function HistoryPage() {
  const [params, update] = useUrlParams();
  const [search, kind, dataset, selected, open] = [
    params.get("search") ?? "",
    params.get("kind"),
    params.get("dataset"),
    params.getAll("run"),
    params.getAll("open"),
  ];
  const page = Math.max(1, Number.parseInt(params.get("page") ?? "") || 1);
  const history = useHistory(useDebouncedValue(search, 250)[0], kind, dataset, page);
  const pages = Math.max(1, Math.ceil((history.data?.total ?? 0) / PAGE_SIZE));
  const pastTheEnd = history.isSuccess && !history.isPlaceholderData && page > pages;
  const toLastPage = useEffectEvent(() => update({ page: String(pages) }));
  useEffect(() => void (pastTheEnd && toLastPage()), [pastTheEnd]);
  const datasets = useDatasets().data ?? [];
  const switched = (ids: string[], changed: string[], on: boolean) => [
    ...ids.filter((id) => !changed.includes(id)),
    ...(on ? changed : []),
  ];
  const narrowed = Boolean(search || kind || dataset);
  return (
    <>
      <PageHeader
        title="History"
        description="Every audit, experiment, study and search, newest first. Select runs to compare and rank them."
      />
      <Stack gap="sm">
        <Group>
          <SearchBox
            label="Search by name or data set"
            w={300}
            value={search}
            onChange={(text) => update({ search: text, page: null })}
          />
          <SegmentedControl
            aria-label="Kind"
            data={KINDS}
            value={kind ?? ""}
            onChange={(picked) => update({ kind: picked, page: null })}
          />
          <NameSelect
            aria-label="Data set"
            placeholder="Any data set"
            w={220}
            clearable
            clearButtonProps={{ "aria-label": "Show every data set" }}
            data={datasets.map(({ id, name }) => ({ value: id, label: name }))}
            value={dataset}
            onChange={(picked) => update({ dataset: picked, page: null })}
          />
          {history.data && (
            <Text size="sm" c="dimmed" ml="auto" role="status">
              {plural(history.data.total, "entry", "entries")}
            </Text>
          )}
        </Group>
        <Loaded query={history}>
          {({ entries, total }) => (
            <>
              {total === 0 && (
                <NoEntries
                  onShowAll={
                    narrowed
                      ? () => update({ search: null, kind: null, dataset: null, page: null })
                      : undefined
                  }
                />
              )}
              {entries.map((entry) => (
                <EntryCard
                  key={entry.id}
                  entry={entry}
                  open={open.includes(entry.id)}
                  selected={selected}
                  onOpen={(on) => update({ open: switched(open, [entry.id], on) })}
                  onSelect={(ids, on) => update({ run: switched(selected, ids, on) })}
                />
              ))}
              <Pager
                of="page"
                mx="auto"
                total={pages}
                value={page}

                onChange={(picked) => update({ page: String(picked), open: null })}
              />
            </>
          )}
        </Loaded>
        {selected.length > 0 && (
          <SelectionBar selected={selected} onClear={() => update({ run: null })} />
        )}
      </Stack>
    </>
  );
}

function NoEntries({ onShowAll }: { onShowAll?: () => void }) {
  return (
    <Paper withBorder>
      {onShowAll ? (
        <EmptyState
          icon={SearchX}
          title="Nothing matches"
          description="Try part of a name or of a data set's name."
        >
          <Button variant="default" onClick={onShowAll}>
            Show everything
          </Button>
        </EmptyState>
      ) : (
        <EmptyState
          icon={History}
          title="Nothing here yet"
          description="Audits, experiments, studies and searches are kept here, also after a restart."
        >
          <LinkButton to="/data">Start with your data</LinkButton>
        </EmptyState>
      )}
    </Paper>
  );
}

function SelectionBar({ selected, onClear }: { selected: string[]; onClear: () => void }) {
  const weights = useUrlParams()[0].getAll("weight");
  return (
    <Paper
      bg="brand.9"
      c="white"
      shadow="lg"
      p="sm"
      pl="lg"
      pos="sticky"
      bottom={16}
      mx="auto"
      style={{ zIndex: 10 }}
    >
      <Group>
        <Text size="sm" fw={600} mr="lg">
          {plural(selected.length, "run")} selected
          {selected.length > MOST_COMPARED_RUNS &&
            `; the first ${MOST_COMPARED_RUNS} can be compared`}
        </Text>
        <Button variant="default" onClick={onClear}>
          Clear
        </Button>
        <LinkButton to={comparisonPath(selected, weights)} icon={ListOrdered}>
          Compare and rank
        </LinkButton>
      </Group>
    </Paper>
  );
}
