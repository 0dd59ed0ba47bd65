# Publishes the static site, if the tests pass. Turn it on under Settings, Pages, with the source "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      # Under CI=true a test fails for want of the reference data that is not in the repository. Without it, a test
      # that lacks its browser would skip, so the first line makes sure of one.
      - run: |
          google-chrome --version
          CHROMIUM=google-chrome CI= go test ./...

  publish:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/configure-pages@v5
        id: pages
      - run: go run . build -o dist --base "$BASE/"
        env:
          BASE: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist
      - uses: actions/deploy-pages@v4
        id: deploy
