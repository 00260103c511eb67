import { Box, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

import type { Schemas } from "@/api/client";
import type { Roles } from "@/api/datasets";
import { leftOutText } from "@/components/Assumptions";
import { Breakable } from "@/components/Breakable";
import { formatCount, formatPercent, plural, quoted } from "@/lib/format";
import { ShareBars } from "../ShareBars";
import { type Offer, offersFor } from "./offers";
import { Remark } from "./Remark";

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

function peopleText({ rows: { counted, people }, identifier }: Schemas["RolesEffect"]): string {
  if (people != null) return `By ${identifier}, they are ${plural(people, "person", "people")}.`;
  return counted == null ? "" : `They stand for ${plural(counted, "person", "people")}.`;
}

/** Whether the figures above it and the form already say as much. */
const repeats = ({ kind, column }: Schemas["Notice"], roles: Roles) =>
  kind === "person" ||
  kind === "selection" ||
  ((kind === "weight" || kind === "count") && roles[kind] === column);

interface Props {
  effect: Schemas["RolesEffect"];
  roles: Roles;
  onAccept: (offer: Offer) => void;
}

export function RolesEffect({ effect, roles, onAccept }: Props) {
  const { rows, groups, reference, features, labels, favorable_share } = effect;
  const unlisted = features.length - SHOWN_FEATURES;
  const whole = roles.weight ? "by weight" : roles.count ? "of people" : "of rows";
  const remarks = (assumptions: boolean) =>
    effect.notices
      .filter((notice) => notice.is_assumption === assumptions && !repeats(notice, roles))
      .map((notice) => (
        <Remark
          key={notice.message}
          tone={notice.kind === "determines_outcome" ? "warning" : "note"}
          message={notice.message}
          offers={offersFor(notice, effect, roles)}
          onAccept={onAccept}
        />
      ));
  return (
    <Stack gap="sm">
      <Part title={`${formatCount(rows.used)} of ${plural(rows.read, "row")} used`}>
        <Text size="sm">
          <Breakable text={`${peopleText(effect)} ${leftOutText(rows)}`} />
        </Text>
        {labels && favorable_share !== null && (
          <Text size="sm">
            <b>{labels.favorable}</b> counts as favorable ({formatPercent(favorable_share)} {whole}
            ), and <b>{labels.unfavorable}</b> as unfavorable.
          </Text>
        )}
      </Part>
      <Part title={plural(groups.length, "group")}>
        <ShareBars label="Rows by group" values={groups.slice(0, SHOWN_GROUPS)} withCounts />
        <Text size="sm" c="dimmed" mt={4}>
          {groups.length > SHOWN_GROUPS &&
            `And ${formatCount(groups.length - SHOWN_GROUPS)} more. Fewer, larger groups give surer results. `}
          {roles.weight && "The shares are weighted. "}
          {reference && `The reference is ${quoted(reference)}.`}
        </Text>
      </Part>
      {remarks(true)}
      <Part title={`${plural(features.length, "column")} for models`}>
        <Text size="sm" c="dimmed">
          <Breakable text={features.slice(0, SHOWN_FEATURES).join(", ")} />
          {unlisted > 0 && ` and ${formatCount(unlisted)} more`}
        </Text>
      </Part>
      {remarks(false)}
    </Stack>
  );
}
