import { Alert, Text } from "@mantine/core";
import { Info } from "lucide-react";
import { useLocation } from "react-router";

/** What happened on the way to this page, from `navigate(path, { state: { notes } })`. */
export function ArrivalNotes() {
  const notes = (useLocation().state as { notes?: string[] } | null)?.notes;
  if (!notes?.length) return null;
  return (
    <Alert color="yellow" icon={<Info size={18} />} py="xs" mb="md">
      {notes.map((note) => (
        <Text key={note} size="sm">
          {note}
        </Text>
      ))}
    </Alert>
  );
}
