"""Where Chromium is, and how it is started."""

import shutil

# The headless shell draws the same pages for less processor time.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
# Fewer processes and garbage collections, since the browser shares its cores with the server.
FRUGAL = ["--disable-gpu", "--in-process-gpu", "--js-flags=--min-semi-space-size=64"]


def find_chromium():
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=FRUGAL)
