import { Button, Progress, SimpleGrid, Stack, Text } from "@mantine/core";
import { CloudDownload } from "lucide-react";
import { useNavigate } from "react-router";

import { FormError } from "@/components/forms/FormError";
import { Section } from "@/components/Section";
import { Loaded } from "@/components/states";
import { useAddPublic, usePublicSources } from "../api";

export function PublicData() {
  const navigate = useNavigate();
  const add = useAddPublic();
  return (
    <Section
      title="Public data sets"
      description="The server downloads them from openml.org, with the roles already chosen. A large one can take minutes."
    >
      <Loaded query={usePublicSources(add.isPending)}>
        {({ sources, downloads }) => (
          <SimpleGrid minColWidth={320} autoFlow="auto-fit" spacing="xl">
            {sources.map(({ name, title, description, credit }) => (
              <Stack key={name} gap={6} align="flex-start">
                <Button
                  variant="default"
                  leftSection={<CloudDownload size={16} />}
                  loading={add.isPending && add.variables === name}
                  disabled={add.isPending || name in downloads}
                  onClick={() =>
                    add.mutate(name, { onSuccess: ({ id }) => void navigate(`/data/${id}`) })
                  }
                >
                  Download {title}
                </Button>
                {downloads[name] && (
                  <>
                    <Progress
                      w="100%"
                      value={100 * downloads[name].share}
                      aria-label={`Download of ${title}`}
                    />
                    <Text size="xs" role="status">
                      {downloads[name].step}
                    </Text>
                  </>
                )}
                <Text size="sm">{description}</Text>
                <Text size="xs" c="dimmed">
                  {credit}
                </Text>
              </Stack>
            ))}
          </SimpleGrid>
        )}
      </Loaded>
      <FormError error={add.error} />
    </Section>
  );
}
