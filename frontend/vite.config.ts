import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  cacheDir: "../.cache/vite",
  resolve: { alias: { "@": `${import.meta.dirname}/src` } },
  build: {
    outDir: "../backend/forsetiml/api/dashboard",
    emptyOutDir: true,
    reportCompressedSize: false,
    // ECharts is one lazily loaded chunk of about this size.
    chunkSizeWarningLimit: 900,
  },
  server: { proxy: { "/api": "http://127.0.0.1:8000" } },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
