import { MantineProvider } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { QueryClientProvider } from "@tanstack/react-query";
import { useState } from "react";
import { RouterProvider } from "react-router/dom";

import { SIGN_IN_NEEDED } from "@/api/client";
import { queryClient } from "./queryClient";
import { router } from "./router";
import { SignIn } from "./SignIn";
import { cssVariables, theme } from "./theme";

const ACTIONS = ".mantine-Button-root, .mantine-ActionIcon-root, [role=menuitem]";

/** The second click of a double click would act twice, or on whatever has moved under the pointer. */
function ignoreRepeat(event: MouseEvent) {
  if (event.detail < 2 || !(event.target as Element).closest(ACTIONS)) return;
  event.preventDefault();
  event.stopPropagation();
}

export function App() {
  const [signInNeeded, setSignInNeeded] = useState(false);
  useWindowEvent(SIGN_IN_NEEDED, () => setSignInNeeded(true));
  useWindowEvent("click", ignoreRepeat, { capture: true });
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <QueryClientProvider client={queryClient}>
        {signInNeeded ? <SignIn /> : <RouterProvider router={router} />}
      </QueryClientProvider>
    </MantineProvider>
  );
}
