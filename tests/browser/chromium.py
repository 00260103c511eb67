"""Where Chromium is, and how it is started."""

import shutil

# The headless shell draws the same pages for less processor time.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
# A page is left again before optimized code or a collection would pay for itself.
_JAVASCRIPT = (
    "--no-maglev --no-turbofan --no-flush-bytecode --single-threaded-gc "
    "--min-semi-space-size=64 --initial-old-space-size=512"
)
# The browser shares its cores with the server.
FRUGAL = ["--disable-gpu", "--in-process-gpu", f"--js-flags={_JAVASCRIPT}"]


def find_chromium():
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=FRUGAL)
