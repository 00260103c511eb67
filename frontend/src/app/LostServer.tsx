import { Alert, Box } from "@mantine/core";
import { Unplug } from "lucide-react";

import { useServerLost } from "@/api/connection";

export function LostServer() {
  if (!useServerLost()) return null;
  return (
    <Box pos="sticky" top={64} mb="md" bg="var(--page-background)" style={{ zIndex: 50 }}>
      <Alert color="red" icon={<Unplug size={18} />} title="The server cannot be reached">
        This page shows what was last known, and nothing can be saved. Once the server is started
        again, its jobs go on and the page catches up by itself.
      </Alert>
    </Box>
  );
}
