import { ActionIcon, Anchor, Code, Popover, Stack, Text } from "@mantine/core";
import { Info } from "lucide-react";
import { Link } from "react-router";

import { useGlossary } from "@/api/glossary";

/** A title that the server wrote. Where it is a term's, or its gap's, the term is explained. */
export function TitleLabel({ title }: { title: string }) {
  const term = useGlossary().terms.find((one) => [one.title, `${one.title} gap`].includes(title));
  return term ? <TermLabel id={term.id} suffix={title.slice(term.title.length)} /> : title;
}

/** The title of a rate, metric or notion, with a button that explains it. */
export function TermLabel({ id, suffix = "" }: { id: string; suffix?: string }) {
  const glossary = useGlossary();
  const term = glossary.term(id);
  if (!term) return glossary.title(id) + suffix;
  return (
    <span>
      {term.title + suffix}
      <span style={{ whiteSpace: "nowrap" }}>
        {"\u2060"}
        <Popover width={360} shadow="md" withArrow trapFocus returnFocus>
          <Popover.Target>
            <ActionIcon
              size={20}
              ml={2}
              variant="subtle"
              color="gray"
              c="dimmed"
              aria-label={`About ${term.title}`}
              style={{ verticalAlign: "middle" }}
            >
              <Info size={13} />
            </ActionIcon>
          </Popover.Target>
          <Popover.Dropdown>
            <Stack gap="xs">
              <Text size="sm" fw={650}>
                {term.title}
              </Text>
              <Text size="sm">{term.meaning}</Text>
              <Code p="xs">{term.formula}</Code>
              <Text size="xs" c="dimmed">
                {term.misleads}
              </Text>
              <Anchor component={Link} to={`/glossary#${id}`} size="sm">
                Open in the glossary
              </Anchor>
            </Stack>
          </Popover.Dropdown>
        </Popover>
      </span>
    </span>
  );
}
