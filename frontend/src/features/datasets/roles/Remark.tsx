import { Alert, Button, Group, Text } from "@mantine/core";
import { CircleHelp, Info, TriangleAlert } from "lucide-react";

import type { Offer } from "./offers";

const TONES = {
  note: { color: "gray", Icon: Info },
  warning: { color: "orange", Icon: TriangleAlert },
  question: { color: "brand", Icon: CircleHelp },
};

interface Props {
  tone: keyof typeof TONES;
  message: string;
  offers: Offer[];
  onAccept: (offer: Offer) => void;
}

/** A notice or a question about the roles, with the buttons that answer it. */
export function Remark({ tone, message, offers, onAccept }: Props) {
  const { color, Icon } = TONES[tone];
  return (
    <Alert
      role={tone === "note" ? "note" : "alert"}
      color={color}
      icon={<Icon size={18} />}
      p="xs"
      styles={{ icon: { marginInlineEnd: 8 }, body: { minWidth: 0 } }}
    >
      <Text size="sm">{message}</Text>
      {offers.length > 0 && (
        <Group gap={6} mt={6}>
          {offers.map((offer) => (
            <Button
              key={offer.label}
              size="compact-sm"
              variant="default"
              h="auto"
              fw={500}
              py={5}
              styles={{ label: { whiteSpace: "normal", lineHeight: 1.25, textAlign: "start" } }}
              // The second click of a double one would answer whatever comes next in this place.
              onClick={({ detail }) => detail < 2 && onAccept(offer)}
            >
              {offer.label}
            </Button>
          ))}
        </Group>
      )}
    </Alert>
  );
}
