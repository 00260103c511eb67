import { NumberInput, type NumberInputProps } from "@mantine/core";
import { useState } from "react";

interface Props extends Omit<NumberInputProps, "value" | "onChange"> {
  value: number | undefined;
  onChange: (value: number | undefined) => void;
}

const parse = (text: string | number) => {
  const number = Number.parseFloat(String(text));
  return Number.isNaN(number) ? undefined : number;
};

/** A number, or undefined while empty. One out of range is left for the server to explain. */
export function NumberField({ value, onChange, ...input }: Props) {
  // Half-typed text such as "0.0" must survive being read as 0.
  const [typed, setTyped] = useState<string | number>(value ?? "");
  return (
    <NumberInput
      hideControls
      clampBehavior="none"
      {...input}
      value={parse(typed) === value ? typed : (value ?? "")}
      onChange={(text) => {
        setTyped(text);
        onChange(parse(text));
      }}
    />
  );
}
