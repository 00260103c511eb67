import {
  ActionIcon,
  Button,
  Center,
  Paper,
  Stack,
  Text,
  TextInput,
  Title,
  Tooltip,
} from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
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

export function SignOut() {
  const session = useQuery({
    queryKey: ["session"],
    queryFn: () => unwrap(api.GET("/api/session")),
    staleTime: Infinity,
  });
  const signOut = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/session")),
    onSuccess: () => {
      sessionStorage.clear(); // drafts hold names and values from the data
      window.location.assign("/");
    },
  });
  if (!session.data?.needs_token) return null;
  return (
    <Tooltip label="Sign out">
      <ActionIcon
        variant="transparent"
        c="gray.3"
        size="lg"
        aria-label="Sign out"
        onClick={() => signOut.mutate()}
      >
        <LogOut size={18} />
      </ActionIcon>
    </Tooltip>
  );
}
