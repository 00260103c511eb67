import { Anchor, Badge, Code, Group, Stack, Text, Title } from "@mantine/core";
import { Fragment, useEffect, useRef } from "react";
import { Link, useLocation } from "react-router";

import { type Term, useGlossary } from "@/api/glossary";
import classes from "./TermEntry.module.css";

/** Other tools' function names are set as code. */
const withCode = (text: string) =>
  text
    .split(/(\b[a-z]+(?:_[a-z]+)+)/)
    .map((part, index) => (index % 2 ? <Code key={index}>{part}</Code> : part));

export function TermEntry({ term }: { term: Term }) {
  const glossary = useGlossary();
  const entry = useRef<HTMLElement>(null);
  const linked = useLocation().hash === `#${term.id}`;
  // The browser looks for the anchor before the terms have arrived.
  useEffect(() => {
    if (linked) entry.current?.scrollIntoView();
  }, [linked]);

  const facts = Object.entries({
    Formula: term.formula,
    Range: term.range,
    [term.kind === "notion" ? "Best score" : "Best"]: term.ideal,
    "When it misleads": term.misleads,
    "Related words": term.related,
    "In other tools": term.peers,
  }).filter(([, fact]) => fact !== null);

  return (
    <article
      ref={entry}
      id={term.id}
      aria-label={term.title}
      className={classes.entry}
      data-linked={linked || undefined}
    >
      <Stack gap={6}>
        <Title order={3}>
          <Anchor component={Link} to={`/glossary#${term.id}`} inherit c="inherit">
            {term.title}
          </Anchor>
        </Title>
        <Text size="sm">{term.meaning}</Text>
        <Group gap={6}>
          <Code>{term.id}</Code>
          {term.goal && <Badge variant="light">{glossary.title(term.goal)}</Badge>}
          <Text size="xs" c="dimmed">
            For {term.problems.join(" and ")}
          </Text>
        </Group>
      </Stack>
      <dl className={classes.facts}>
        {facts.map(([label, fact]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{withCode(String(fact))}</dd>
          </Fragment>
        ))}
      </dl>
    </article>
  );
}
