import { Anchor, Box, Breadcrumbs, Group, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { Breakable } from "./Breakable";

interface Props {
  title: string;
  description?: ReactNode;
  /** The pages above this one. */
  trail?: { label: string; to: string }[];
  actions?: ReactNode;
}

export function PageHeader({ title, description, trail, actions }: Props) {
  useDocumentTitle(`${title} · ForsetiML`);
  return (
    <Box mb="lg">
      {trail && (
        <Breadcrumbs
          mb={8}
          separatorMargin={6}
          styles={{ root: { flexWrap: "wrap" }, breadcrumb: { whiteSpace: "normal", minWidth: 0 } }}
        >
          {trail.map(({ label, to }) => (
            <Anchor key={to} component={Link} to={to} size="sm" lh={1.4}>
              <Breakable text={label} />
            </Anchor>
          ))}
        </Breadcrumbs>
      )}
      <Group justify="space-between" align="flex-start">
        {/* The actions move below a long title rather than squeeze it. */}
        <Box flex={`1 1 ${Math.max(24, 0.9 * title.length)}rem`} miw={0}>
          <Title order={1}>
            <Breakable text={title} />
          </Title>
          {description && (
            <Text component="div" c="dimmed" size="sm" mt={6} maw={820}>
              {description}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
    </Box>
  );
}
