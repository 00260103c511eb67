import { Group, Text } from "@mantine/core";

import mark from "./mark.svg";

export function Wordmark() {
  return (
    <Group gap={10} wrap="nowrap">
      <img src={mark} alt="" width={30} height={30} />
      <Text span fz={18} fw={700} lts="-0.02em" c="inherit">
        Forseti
        <Text span inherit fw={400}>
          ML
        </Text>
      </Text>
    </Group>
  );
}
