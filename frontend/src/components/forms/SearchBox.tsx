import { type BoxProps, TextInput } from "@mantine/core";
import { Search } from "lucide-react";

interface Props extends BoxProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
}

export function SearchBox({ label, onChange, ...rest }: Props) {
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={16} />}
      onChange={(event) => onChange(event.currentTarget.value)}
      {...rest}
    />
  );
}
