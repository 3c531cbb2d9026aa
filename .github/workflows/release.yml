# A tag that begins with v builds the downloads, attaches them to its release, and publishes the page.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  download:
    strategy:
      matrix:
        include:
          - { name: windows, system: ubuntu-24.04, script: scripts/package-windows }
          - { name: macos, system: macos-15, script: scripts/package-macos }
          - { name: deb, system: ubuntu-24.04, script: scripts/run --version && scripts/package-deb target/release/tablesight dist }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: ${{ matrix.script }}
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ matrix.name }}
          path: dist/*
          if-no-files-found: error

  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: scripts/package-web
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/web

  publish:
    if: github.ref_type == 'tag'
    needs: [download, page]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.page.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: download-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - id: page
        uses: actions/deploy-pages@v4
