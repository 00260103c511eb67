import { Anchor, Badge, Box, Divider, Group, Stack, Text, ThemeIcon, Tooltip } from "@mantine/core";
import { Link } from "react-router";

import type { AdvisedMethod } from "@/api/advice";
import { nodePath, stageLabel } from "@/lib/knowledge";

import { MeasuredResult } from "./MeasuredResult";

interface Props {
  methods: (AdvisedMethod & { because?: string[] })[];
  ranked?: boolean;
}

export function MethodList({ methods, ranked = false }: Props) {
  return (
    <Stack component="ol" m={0} p={0} style={{ listStyle: "none" }}>
      {methods.map((method, index) => (
        <li key={method.id} aria-label={method.title}>
          <Divider mb="md" />
          <Group align="flex-start" wrap="nowrap" gap="sm">
            {ranked && (
              <ThemeIcon
                radius="xl"
                size={26}
                variant={index ? "light" : "filled"}
                fz="sm"
                fw={650}
              >
                {index + 1}
              </ThemeIcon>
            )}
            <Stack gap={8} flex={1} miw={0}>
              <Box>
                <Group gap="xs" justify="space-between">
                  <Anchor component={Link} to={nodePath("Method", method.id)} fw={650}>
                    {method.title}
                  </Anchor>
                  <Badge>{stageLabel(method.stage)}</Badge>
                </Group>
                <Text size="sm" c="dimmed">
                  {method.description}
                </Text>
              </Box>
              {method.because ? <Text size="sm">{method.why}</Text> : <Merits method={method} />}
              {method.unavailable && (
                <Text size="sm" fw={600}>
                  {method.unavailable}
                </Text>
              )}
              {method.measured && <MeasuredResult measured={method.measured} />}
            </Stack>
          </Group>
        </li>
      ))}
    </Stack>
  );
}

function Merits({ method }: { method: AdvisedMethod }) {
  return (
    <>
      {method.supports.map(({ goal, claim, reason }) => (
        <Text key={goal.id} size="sm">
          <Text span inherit fw={600}>
            {claim}.
          </Text>{" "}
          {reason}
        </Text>
      ))}
      <Group gap={6} role="group" aria-label="Drawbacks">
        <Text size="xs" c="dimmed">
          {method.drawbacks.length > 0 ? "Drawbacks" : "No drawbacks are recorded"}
        </Text>
        {method.drawbacks.map(({ id, title, reason }) => (
          <Tooltip key={id} label={reason} disabled={!reason}>
            <Badge variant="default" fw={400} tabIndex={0} style={{ cursor: "help" }}>
              {title}
            </Badge>
          </Tooltip>
        ))}
      </Group>
    </>
  );
}
