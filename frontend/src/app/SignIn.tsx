import { Button, Center, Paper, Stack, Text, TextInput, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api, unwrap } from "@/api/client";

import { Wordmark } from "./Wordmark";

export function SignIn() {
  const [token, setToken] = useState("");
  const signIn = useMutation({
    mutationFn: () => unwrap(api.POST("/api/session", { body: { token } })),
    onSuccess: () => window.location.reload(),
  });
  return (
    <Center component="main" mih="90vh" p="md">
      <Paper
        component="form"
        withBorder
        p="xl"
        w={400}
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        <Stack>
          <Wordmark />
          <Title order={1}>Sign in</Title>
          <Text size="sm" c="dimmed">
            This server holds personal data. Enter the access token that it was started with.
          </Text>
          <TextInput
            type="password"
            label="Access token"
            autoComplete="current-password"
            autoFocus
            value={token}
            error={signIn.error?.message}
            onChange={(event) => setToken(event.currentTarget.value)}
          />
          <Button type="submit" loading={signIn.isPending}>
            Sign in
          </Button>
        </Stack>
      </Paper>
    </Center>
  );
}
