import { Pagination, type PaginationProps } from "@mantine/core";

export function Pager({ of, ...pagination }: PaginationProps & { of: string }) {
  return (
    <Pagination
      size="sm"
      hideWithOnePage
      getControlProps={(control) => ({ "aria-label": `${control} ${of}` })}
      {...pagination}
    />
  );
}
