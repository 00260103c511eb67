import { Group, SegmentedControl, Stack } from "@mantine/core";
import type { ComponentType, ReactNode } from "react";

import { useUrlParams } from "@/lib/routing";

interface Props<ViewProps> {
  label: string;
  /** The first opens unless the address names another. */
  views: [View<ViewProps>, ...View<ViewProps>[]];
  viewProps: ViewProps;
  actions: ReactNode;
  /** Shown above every view. */
  children?: ReactNode;
}

interface View<ViewProps> {
  value: string;
  label: string;
  View: ComponentType<ViewProps>;
}

/** The parts of one tab, of which the address holds the open one as `view`. */
export function ViewSwitch<ViewProps extends object>({
  label,
  views,
  viewProps,
  actions,
  children,
}: Props<ViewProps>) {
  const [params, update] = useUrlParams();
  const { value, View } = views.find((view) => view.value === params.get("view")) ?? views[0];
  return (
    <Stack>
      <Group justify="space-between">
        <SegmentedControl
          aria-label={label}
          data={views}
          value={value}
          onChange={(view) => update({ view })}
        />
        <Group gap="xs">{actions}</Group>
      </Group>
      {children}
      <View {...viewProps} />
    </Stack>
  );
}
