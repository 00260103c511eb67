import { Box, Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { plural } from "@/lib/format";

/** The learners and methods that a search may not try, each with the reason. */
export function LeftOut({ options }: { options: Schemas["Refusal"][] }) {
  if (!options.length) return null;
  return (
    <Box component="details" fz="sm">
      <summary style={{ cursor: "pointer" }}>{plural(options.length, "option")} left out</summary>
      {options.map(({ title, reason }) => (
        <Text key={title} size="xs" mt={6}>
          <b>{title}.</b> {reason}
        </Text>
      ))}
    </Box>
  );
}
