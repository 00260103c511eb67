import { Anchor, Button, Drawer, Group, Stack, Text } from "@mantine/core";
import { Telescope } from "lucide-react";

import type { Block, Report } from "@/api/reports";
import { AnalysisHeader } from "@/components/AnalysisHeader";
import { FormError } from "@/components/forms/FormError";
import { FollowedJobs } from "@/components/JobProgress";
import { NextStep } from "@/components/NextStep";
import { Blocks } from "@/components/report/Blocks";
import { Findings } from "@/components/report/Findings";
import { Section } from "@/components/Section";
import { Loaded } from "@/components/states";
import { TextLink } from "@/components/TextLink";
import { usePathParam, useUrlParams } from "@/lib/routing";
import { type Review, reviewKey, useFindAlternative, useReview } from "./api";
import { MemoForm } from "./MemoForm";
import { NewerFile } from "./NewerFile";

/** The sections that the page itself consists of. The others open beside it. */
const QUESTIONS = ["changed", "where", "why", "next"];

export default function ReviewPage() {
  return (
    <Loaded query={useReview(usePathParam("reviewId"))}>
      {(review) => (
        <>
          <AnalysisHeader analysis={review} facts={[]} reportable={review.report !== null} />
          {review.report ? (
            <Answers key={review.id} review={review} report={review.report} />
          ) : (
            <FollowedJobs jobs={review.jobs} refreshes={reviewKey(review.id)} />
          )}
        </>
      )}
    </Loaded>
  );
}

function Answers({ review, report }: { review: Review; report: Report }) {
  const [params, update] = useUrlParams();
  const sections = report.sections.filter(({ blocks }) => blocks.length);
  const opened = sections.find(({ id }) => id === params.get("evidence"));
  const link = (id: string, label = "Evidence") => {
    const section = sections.find((each) => each.id === id);
    return (
      section && (
        <Anchor
          key={id}
          component="button"
          size="sm"
          underline="always"
          title={section.title}
          onClick={() => update({ evidence: id })}
        >
          {label}
        </Anchor>
      )
    );
  };
  const say = (block: Block, index: number) =>
    block.kind === "paragraph" && !block.aside ? (
      <Text key={index} maw={960}>
        {block.lead && <b>{block.lead} </b>}
        {block.text} {link(block.evidence)}
      </Text>
    ) : (
      <Blocks key={index} blocks={[block]} />
    );
  const [headline, ...rest] = report.lead;
  return (
    <Stack>
      <Section title={report.heading}>
        {headline?.kind === "paragraph" && (
          <Text size="xl" fw={600} maw={960}>
            {headline.lead} {headline.text} {link(headline.evidence)}
          </Text>
        )}
        {rest.map(say)}
        <Findings findings={report.findings} action={({ topic }) => link(topic)} />
        <Text size="sm" c="dimmed" maw={960}>
          {report.caveat}
        </Text>
      </Section>
      {sections
        .filter(({ id }) => QUESTIONS.includes(id))
        .map(({ id, title, blocks }) => (
          <Section key={id} title={title}>
            {blocks.map(say)}
            {id === "next" && <Actions review={review} />}
          </Section>
        ))}
      <FollowedJobs jobs={review.jobs} refreshes={reviewKey(review.id)} />
      <Section title="What it rests on">
        <Group gap="lg">
          {sections
            .filter(({ id }) => !QUESTIONS.includes(id) && id !== "memo")
            .map(({ id, title }) => link(id, title))}
        </Group>
      </Section>
      <MemoForm review={review} />
      <NewerFile review={review} />
      <NextStep to={`/data/${review.dataset_id}/audit`} action="Open the audit">
        The audit has every measure of these decisions, for those who want to go deeper.
      </NextStep>
      <Drawer
        opened={Boolean(opened)}
        onClose={() => update({ evidence: null })}
        position="right"
        size="xl"
        title={<b>{opened?.title}</b>}
        closeButtonProps={{ "aria-label": "Close" }}
      >
        <Stack>
          <Blocks blocks={opened?.blocks ?? []} />
        </Stack>
      </Drawer>
    </Stack>
  );
}

function Actions({ review }: { review: Review }) {
  const find = useFindAlternative(review.id);
  return (
    <>
      {review.offers_alternative && (
        <Group>
          <Button
            leftSection={<Telescope size={16} />}
            loading={find.isPending}
            onClick={() => find.mutate()}
          >
            Find the best alternative
          </Button>
        </Group>
      )}
      <FormError error={find.error} />
      {review.alternative_run_id && (
        <TextLink to={`/runs/${review.alternative_run_id}`}>Open the alternative model</TextLink>
      )}
      {review.is_pay && (
        <TextLink to={`/data/${review.dataset_id}/pay`}>Open the pay analysis</TextLink>
      )}
    </>
  );
}
