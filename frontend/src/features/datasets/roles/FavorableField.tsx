import { Chip, Group, Input, TagsInput } from "@mantine/core";

import type { Column } from "@/api/datasets";
import { formatCount } from "@/lib/format";

const MOST_CHIPS = 10;

const valuesOf = (column: Column) => column.values.map(({ value }) => value);

interface Props {
  label: string;
  column: Column | undefined;
  chosen: string[] | undefined;
  onChange: (values: string[]) => void;
  error: string | undefined;
  withCounts?: boolean;
}

export function FavorableField({ label, column, chosen = [], onChange, error, withCounts }: Props) {
  if (!column) return <Input.Error>{error}</Input.Error>;
  const values = [...new Set([...valuesOf(column), ...chosen])];
  const suggested = chosen.length > 0 && `${chosen}` === `${column.favorable}`;
  const description = `${suggested ? "Suggested by the wording: check that it is what" : "What"} a person would want. Other values are unfavorable, unless nothing was decided.`;
  if (column.distinct > MOST_CHIPS) {
    return (
      <TagsInput
        {...{ label, description, error, onChange }}
        data={values}
        value={chosen}
        splitChars={[]}
      />
    );
  }
  return (
    <Input.Wrapper {...{ label, description, error }} labelElement="div">
      <Chip.Group multiple value={chosen} onChange={onChange}>
        <Group role="group" aria-label={label} gap={6} mih={36} mb={5}>
          {values.map((value) => (
            <Chip key={value} value={value} radius="sm" maw="100%">
              {value}
              {withCounts &&
                ` (${formatCount(column.values.find((each) => each.value === value)?.count ?? 0)})`}
            </Chip>
          ))}
        </Group>
      </Chip.Group>
    </Input.Wrapper>
  );
}
