name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    # Deno signs a macOS binary on any system, so one machine builds all four.
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Build
        env:
          NPM_NAME: ${{ vars.NPM_NAME }}
        run: |
          url="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          deno task release "$url" ${NPM_NAME:+--npm "$NPM_NAME"}
      - name: Check that the tag is the binary's version
        run: test "$(dist/release/gate-linux-x64 --version)" = "gate ${GITHUB_REF_NAME#v}"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/release/* --notes-file CHANGELOG.md
