import { Alert, Box, Stack, Text, Title } from "@mantine/core";
import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import { Breakable } from "@/components/Breakable";
import { formatCount, formatList, formatPercent, plural } from "@/lib/format";
import { ShareBars } from "../ShareBars";

const SHOWN_GROUPS = 12;
const SHOWN_FEATURES = 20;

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Box>
      <Title order={3} mb={4}>
        {title}
      </Title>
      {children}
    </Box>
  );
}

export function RolesEffect({ effect }: { effect: Schemas["RolesEffect"] }) {
  const { rows, groups, features, labels, favorable_share } = effect;
  const dropped = Object.entries(rows.dropped).map(
    ([reason, count]) => `${formatCount(count)} with ${reason}`,
  );
  const unlisted = features.length - SHOWN_FEATURES;
  return (
    <Stack>
      <Part title={`${formatCount(rows.used)} of ${plural(rows.read, "row")} used`}>
        {dropped.length > 0 && <Text size="sm">Left out: {formatList(dropped)}.</Text>}
        {labels && favorable_share !== null && (
          <Text size="sm">
            <b>{labels.favorable}</b> counts as favorable ({formatPercent(favorable_share)} of
            rows), and <b>{labels.unfavorable}</b> as unfavorable.
          </Text>
        )}
      </Part>
      <Part title={plural(groups.length, "group")}>
        <ShareBars
          label="Rows by group"
          values={groups.slice(0, SHOWN_GROUPS)}
          total={rows.used}
          withCounts
        />
        {groups.length > SHOWN_GROUPS && (
          <Text size="sm" c="dimmed" mt={4}>
            And {formatCount(groups.length - SHOWN_GROUPS)} more. Fewer, larger groups give surer
            results.
          </Text>
        )}
      </Part>
      <Part title={`${plural(features.length, "column")} for models`}>
        <Text size="sm" c="dimmed">
          <Breakable text={features.slice(0, SHOWN_FEATURES).join(", ")} />
          {unlisted > 0 && ` and ${formatCount(unlisted)} more`}
        </Text>
      </Part>
      {effect.notices.map(({ kind, message }) => {
        const grave = kind === "determines_outcome";
        const Icon = grave ? TriangleAlert : Info;
        return (
          <Alert key={message} color={grave ? "orange" : "gray"} icon={<Icon size={18} />} p="xs">
            {message}
          </Alert>
        );
      })}
    </Stack>
  );
}
