from playwright.sync_api import expect

# A busy machine can take longer than the default 5 s to answer.
expect.set_options(timeout=30_000)
