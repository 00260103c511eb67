import { Text } from "@mantine/core";

export const EFFORT =
  "Effort adds up each number's change in standard deviations, and 1 for each changed category.";

export function Notes({ notes }: { notes: string[] }) {
  return notes.map((note) => (
    <Text key={note} size="sm" c="dimmed" maw={820}>
      {note}
    </Text>
  ));
}
