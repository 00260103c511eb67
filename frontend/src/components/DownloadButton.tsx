import { Button, type ButtonProps } from "@mantine/core";
import { Download, type LucideIcon } from "lucide-react";

type Props = ButtonProps & { href: string; icon?: LucideIcon };

export function DownloadButton({ icon: Icon = Download, ...button }: Props) {
  return (
    <Button component="a" download variant="default" leftSection={<Icon size={16} />} {...button} />
  );
}
