import { Box, Checkbox, Group, Radio, Text } from "@mantine/core";
import { type ReactNode, useId } from "react";

import classes from "./ChoiceCard.module.css";

interface Props {
  title: string;
  description: ReactNode;
  badge?: ReactNode;
  footnote?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  /** The name of its radio group; without one it is a checkbox. */
  radio?: string;
  onChange: () => void;
}

export function ChoiceCard({ title, description, badge, footnote, radio, ...input }: Props) {
  const descriptionId = useId();
  const Input = radio ? Radio : Checkbox;
  return (
    <label className={classes.card}>
      <Input name={radio} aria-label={title} aria-describedby={descriptionId} mt={1} {...input} />
      <Box flex={1} miw={0}>
        <Group justify="space-between" gap={4} mih={22} align="flex-start">
          <Text size="sm" fw={650}>
            {title}
          </Text>
          {badge}
        </Group>
        <Text id={descriptionId} size="sm" mt={2}>
          {description}
        </Text>
        {footnote && (
          <Text size="xs" c="dimmed" mt={6}>
            {footnote}
          </Text>
        )}
      </Box>
    </label>
  );
}
