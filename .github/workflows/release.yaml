name: Release

on:
  workflow_run:
    workflows: [CI]
    branches: [main]
    types: [completed]

permissions: {}

concurrency: release

jobs:
  packages:
    # Off until the repository's owner has the @pepr scope. See docs/releasing.md.
    if: >-
      vars.RELEASE == 'true' &&
      github.event.workflow_run.event == 'push' &&
      github.event.workflow_run.conclusion == 'success'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    outputs:
      published: ${{ steps.changesets.outputs.published }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: pnpm install --frozen-lockfile --ignore-scripts
      - id: changesets
        uses: changesets/action@v1
        with:
          version: pnpm release:version
          publish: pnpm release:publish
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

  images:
    needs: packages
    if: needs.packages.outputs.published == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: imjasonh/setup-crane@v0.4
      - run: pnpm install --frozen-lockfile --ignore-scripts && pnpm build:js
      - name: Push both hosts, for amd64 and arm64
        env:
          TOKEN: ${{ secrets.GITHUB_TOKEN }}
        run: |
          prefix="ghcr.io/${GITHUB_REPOSITORY,,}"
          pepr=packages/cli/dist/bin/pepr.js
          crane auth login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          for arch in amd64 arm64; do
            node "$pepr" image --platform "linux/$arch" --push "$prefix/$arch"
          done
          for host in pepr-admission-server pepr-watcher; do
            image="$host:$(node "$pepr" --version)"
            crane index append --manifest "$prefix/amd64/$image" --manifest "$prefix/arm64/$image" --tag "$prefix/$image"
          done
