import { Button, Chip, Group, Stack, Text } from "@mantine/core";
import { SearchX } from "lucide-react";

import { useGlossary } from "@/api/glossary";
import { SearchBox } from "@/components/forms/SearchBox";
import { NextStep } from "@/components/NextStep";
import { PageHeader } from "@/components/PageHeader";
import { Section } from "@/components/Section";
import { EmptyState } from "@/components/states";
import { useUrlParams } from "@/lib/routing";
import { searchTerms, SECTIONS } from "./sections";
import { TermEntry } from "./TermEntry";

export default function GlossaryPage() {
  return (
    <>
      <PageHeader
        title="Glossary"
        description="What each number means, how it is computed, and when it gives a wrong impression."
      />
      <Terms />
    </>
  );
}

function Terms() {
  const glossary = useGlossary();
  const [params, update] = useUrlParams();
  const [query, shown] = [params.get("q") ?? "", params.get("show") ?? ""];

  const found = searchTerms(glossary.terms, query);
  const sections = SECTIONS.filter(({ id }) => !shown || id === shown)
    .map((section) => ({ ...section, terms: found.filter(section.holds) }))
    .filter(({ terms }) => terms.length > 0);

  return (
    <Stack>
      <Group>
        <SearchBox
          label="Search the glossary"
          value={query}
          onChange={(q) => update({ q })}
          flex="1 1 16rem"
          maw={360}
        />
        <Chip.Group multiple={false} value={shown} onChange={(show) => update({ show })}>
          <Group gap={6} role="radiogroup" aria-label="Kind of term">
            {[{ id: "", title: "All" }, ...SECTIONS].map(({ id, title }) => (
              <Chip key={id} value={id} size="xs" name="kind">
                {title}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      </Group>
      <Text size="sm" c="dimmed" maw={980}>
        {glossary.notation}
      </Text>
      {sections.map(({ id, title, description, terms }) => (
        <Section key={id} title={title} description={description}>
          <div>
            {terms.map((term) => (
              <TermEntry key={term.id} term={term} />
            ))}
          </div>
        </Section>
      ))}
      {sections.length === 0 && (
        <EmptyState
          icon={SearchX}
          title="No term matches"
          description="Try fewer words, or look through all terms."
        >
          <Button variant="default" onClick={() => update({ q: null, show: null })}>
            Show all terms
          </Button>
        </EmptyState>
      )}
      <NextStep to="/modelling?step=goals&guided=1" action="Answer a few questions">
        If you are unsure which notion applies to you, plain questions lead to one.
      </NextStep>
    </Stack>
  );
}
