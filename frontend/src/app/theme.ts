import { createTheme, type CSSVariablesResolver } from "@mantine/core";

// prettier-ignore
const colors = {
  brand: ["#f0f4fe", "#dfe8fc", "#bdcff7", "#98b3f2", "#7a9ced", "#4f79e0", "#2f5bc9", "#274dad", "#204091", "#1a3475"],
  gray: ["#f6f7fa", "#eef0f5", "#e3e6ed", "#d9dde6", "#c3c9d6", "#9aa3b5", "#626c80", "#4a5467", "#323b4d", "#1b2333"],
  dark: ["#e4e8f0", "#c3cad9", "#a0aabf", "#6f7b94", "#37425a", "#2b3449", "#212a3c", "#19202f", "#111724", "#0c111b"],
} as const;

export const theme = createTheme({
  colors,
  primaryColor: "brand",
  primaryShade: 6,
  black: colors.gray[9],
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontFamily: 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
  headings: {
    fontWeight: "650",
    sizes: {
      h1: { fontSize: "1.625rem", lineHeight: "1.25" },
      h2: { fontSize: "1.0625rem", lineHeight: "1.35" },
      h3: { fontSize: "0.9375rem", lineHeight: "1.4" },
      h4: { fontSize: "0.875rem", lineHeight: "1.4" },
    },
  },
  components: {
    Alert: { defaultProps: { variant: "light" } },
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600 } },
    // Otherwise every picker of a wide table holds all its columns in the page.
    Combobox: { defaultProps: { keepMounted: false } },
    InputWrapper: {
      defaultProps: { inputWrapperOrder: ["label", "input", "error", "description"] },
    },
    // The placeholder is no menu item, which a screen reader takes for a broken menu.
    Menu: { defaultProps: { withInitialFocusPlaceholder: false } },
    Modal: { defaultProps: { centered: true, closeButtonProps: { "aria-label": "Close" } } },
    Table: { defaultProps: { tabularNums: true, verticalSpacing: "xs" } },
    Tooltip: {
      defaultProps: {
        multiline: true,
        maw: 340,
        withArrow: true,
        events: { hover: true, focus: true, touch: true },
      },
    },
  },
});

/** Mantine's own shades of these fall short of the 4.5:1 contrast that small text needs. */
const readableOnLight = {
  red: "#b3261e",
  orange: "#9a3f00",
  yellow: "#7a5200",
  green: "#1c6b2f",
  teal: "#05634a",
};

/** Behind badges and alerts. Mantine's own either glare or vanish on our dark cards. */
const tintsOnDark = {
  brand: "#26386b",
  gray: "#2b3449",
  orange: "#47301f",
  yellow: "#3f381f",
  red: "#4a2429",
  teal: "#173f3a",
};

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--page-background": colors.gray[0],
    "--selected-background": colors.brand[0],
    "--mantine-color-dimmed": "#596378",
    "--mantine-color-placeholder": colors.gray[6],
    "--mantine-color-error": readableOnLight.red,
    "--mantine-color-red-filled": readableOnLight.red,
    ...Object.fromEntries(
      Object.entries(readableOnLight).flatMap(([name, shade]) => [
        [`--mantine-color-${name}-light-color`, shade],
        [`--mantine-color-${name}-text`, shade],
      ]),
    ),
  },
  dark: {
    "--page-background": colors.dark[8],
    "--selected-background": "#1d2a4a",
    "--mantine-color-placeholder": colors.dark[2],
    "--mantine-color-error": "#ff9c94",
    ...Object.fromEntries(
      Object.entries(tintsOnDark).map(([name, tint]) => [`--mantine-color-${name}-light`, tint]),
    ),
    "--mantine-color-red-filled": readableOnLight.red,
  },
});
