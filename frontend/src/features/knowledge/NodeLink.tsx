import { Anchor, Box, Text } from "@mantine/core";

import { nodeKey } from "@/lib/knowledge";

import type { Node } from "./graph";

interface Props {
  node: Node;
  aside?: string;
  note: string | null;
  onSelect: (key: string) => void;
}

export function NodeLink({ node, aside, note, onSelect }: Props) {
  return (
    <Box>
      <Anchor component="button" size="sm" ta="left" onClick={() => onSelect(nodeKey(node))}>
        {node.title}
      </Anchor>
      {aside && (
        <Text span size="xs" c="dimmed">
          {" "}
          · {aside}
        </Text>
      )}
      {note && <Text size="xs">{note}</Text>}
    </Box>
  );
}
