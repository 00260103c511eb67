import { Button, type ButtonProps } from "@mantine/core";
import { ArrowRight, type LucideIcon } from "lucide-react";
import { Link } from "react-router";

interface Props extends ButtonProps {
  to: string;
  icon?: LucideIcon;
  /** Whether it leads to the next step, which an arrow shows. */
  onward?: boolean;
  onClick?: () => void;
}

export function LinkButton({ icon: Icon, onward, ...button }: Props) {
  return (
    <Button
      component={Link}
      leftSection={Icon && <Icon size={16} />}
      rightSection={onward && <ArrowRight size={16} />}
      {...button}
    />
  );
}
