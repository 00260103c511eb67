import { Badge, Box, Group, Modal, NativeSelect, Paper, Stack, Text, Title } from "@mantine/core";
import { Maximize2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";

import type { Column, Dataset } from "@/api/datasets";
import { Breakable } from "@/components/Breakable";
import { FormError } from "@/components/forms/FormError";
import { type DeclaredKind, withKind } from "@/components/forms/ReadingForm";
import { IconButton } from "@/components/IconButton";
import { LoadingState } from "@/components/states";
import { formatCount, formatPercent, plural } from "@/lib/format";
import { useCorrection } from "../api";
import { ShareBars } from "../ShareBars";
import { Histogram } from "./Histogram";

const ColumnChart = lazy(() => import("./ColumnChart"));

const SHOWN_VALUES = 5;
const KINDS = [
  { value: "numeric", label: "Numbers" },
  { value: "categorical", label: "Categories" },
];
const DATES = [{ value: "date", label: "Dates" }];

function roleOf({ roles }: Dataset, { name, identifier, dates }: Column) {
  if (roles?.target === name) return { label: "Target", color: "brand" };
  if (roles?.decision === name) return { label: "Decision", color: "brand" };
  if (roles?.score === name) return { label: "Score", color: "brand" };
  if (roles?.sensitive.includes(name)) return { label: "Sensitive", color: "teal" };
  if (roles?.person === name) return { label: "Person", color: "brand" };
  if (roles?.weight === name) return { label: "Weight", color: "brand" };
  if (roles?.count === name) return { label: "Count", color: "brand" };
  if (roles?.ignore?.includes(name)) return { label: "Ignored", color: "gray" };
  return identifier && !dates ? { label: "Identifier", color: "gray" } : null;
}

function describeGaps({ missing, marked_missing }: Column, rows: number): string {
  const gaps = [
    missing > 0 && `${formatCount(missing)} missing (${formatPercent(missing / rows)})`,
    marked_missing > 0 && `${formatCount(marked_missing)} marked unknown`,
  ];
  return gaps.filter(Boolean).join(" · ") || "none missing";
}

export function ColumnCard({ dataset, column }: { dataset: Dataset; column: Column }) {
  const { name, numbers, values, distinct } = column;
  const correction = useCorrection(dataset.id);
  const role = roleOf(dataset, column);
  const [enlarged, setEnlarged] = useState(false);
  return (
    <Paper component="article" aria-label={name} withBorder p="sm" miw={0}>
      <Stack gap="xs">
        <Box>
          <Title order={3} mb={6}>
            <Breakable text={name} />
          </Title>
          <Group justify="space-between" gap="xs" wrap="nowrap">
            <NativeSelect
              aria-label={`Type of ${name}`}
              size="xs"
              flex="none"
              data={column.dates ? DATES : KINDS}
              value={column.dates ? "date" : column.kind}
              disabled={correction.isPending}
              onChange={({ target }) =>
                correction.correct(withKind(dataset.options, name, target.value as DeclaredKind))
              }
            />
            <IconButton
              label={`Enlarge ${name}`}
              icon={Maximize2}
              onClick={() => setEnlarged(true)}
            />
          </Group>
          <Group gap={6} mt={4} mih={20}>
            {role && <Badge color={role.color}>{role.label}</Badge>}
            <Text size="xs" c="dimmed">
              {plural(distinct, "value")} · {describeGaps(column, dataset.rows)}
              {column.span && ` · ${column.span.join(" to ")}`}
            </Text>
          </Group>
        </Box>
        <FormError error={correction.error} />
        {numbers ? (
          <Histogram name={name} numbers={numbers} />
        ) : (
          <ShareBars
            label={`Most frequent values of ${name}`}
            values={values
              .slice(0, SHOWN_VALUES)
              .map((one) => ({ ...one, share: one.count / dataset.rows }))}
          />
        )}
      </Stack>
      {enlarged && (
        <Modal opened size="xl" title="Column" onClose={() => setEnlarged(false)}>
          <Suspense fallback={<LoadingState />}>
            <ColumnChart column={column} />
          </Suspense>
        </Modal>
      )}
    </Paper>
  );
}
