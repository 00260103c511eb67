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

export function App() {
  const [signInNeeded, setSignInNeeded] = useState(false);
  useWindowEvent(SIGN_IN_NEEDED, () => setSignInNeeded(true));
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <QueryClientProvider client={queryClient}>
        {signInNeeded ? <SignIn /> : <RouterProvider router={router} />}
      </QueryClientProvider>
    </MantineProvider>
  );
}
