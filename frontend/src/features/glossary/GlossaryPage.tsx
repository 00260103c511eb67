import { Button, Chip, Group, Stack, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Search, SearchX } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";

import { api, type Schemas, unwrap } from "@/api/client";
import { PageHeader } from "@/components/PageHeader";
import { Section } from "@/components/Section";
import { EmptyState, Loaded } from "@/components/states";

import { searchTerms, SECTIONS } from "./sections";
import { TermEntry } from "./TermEntry";

export default function GlossaryPage() {
  const glossary = useQuery({
    queryKey: ["glossary", "page"],
    queryFn: () => unwrap(api.GET("/api/glossary")),
    staleTime: Infinity,
  });
  return (
    <>
      <PageHeader
        title="Glossary"
        description="What each number means, how it is computed, and when it gives a wrong impression."
      />
      <Loaded query={glossary}>{(data) => <Terms glossary={data} />}</Loaded>
    </>
  );
}

function Terms({ glossary }: { glossary: Schemas["Glossary"] }) {
  const [params, setParams] = useSearchParams();
  // The URL follows a moment later, and a field that waited for it would drop keystrokes.
  const [query, setQuery] = useState(params.get("q") ?? "");
  const shown = params.get("show") ?? "";

  function filter(q: string, show: string) {
    setQuery(q);
    const set = Object.entries({ q, show }).filter(([, value]) => value);
    setParams(set, { replace: true, preventScrollReset: true });
  }

  const found = searchTerms(glossary.terms, query);
  const sections = SECTIONS.filter(({ id }) => !shown || id === shown)
    .map((section) => ({ ...section, terms: found.filter(section.holds) }))
    .filter(({ terms }) => terms.length > 0);

  return (
    <Stack>
      <Group>
        <TextInput
          type="search"
          aria-label="Search the glossary"
          placeholder="Search by name or meaning"
          leftSection={<Search size={16} />}
          value={query}
          onChange={(event) => filter(event.currentTarget.value, shown)}
          flex="1 1 16rem"
          maw={360}
        />
        <Chip.Group multiple={false} value={shown} onChange={(show) => filter(query, show)}>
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
          <Button variant="default" onClick={() => filter("", "")}>
            Show all terms
          </Button>
        </EmptyState>
      )}
    </Stack>
  );
}
