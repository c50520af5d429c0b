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
    # Off until the repository's owner has the @pepr scope. See CONTRIBUTING.md.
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
    if: needs.packages.outputs.published == 'true' && vars.IMAGE_PREFIX != ''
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
          PREFIX: ${{ vars.IMAGE_PREFIX }}
          USERNAME: ${{ vars.IMAGE_USERNAME || github.actor }}
          # The workflow's own token goes to the registry only if no user is named.
          TOKEN: ${{ vars.IMAGE_USERNAME == '' && secrets.GITHUB_TOKEN || secrets.IMAGE_TOKEN }}
        run: |
          crane auth login "${PREFIX%%/*}" --username "$USERNAME" --password-stdin <<< "$TOKEN"
          node packages/cli/dist/bin/pepr.js image --platform linux/amd64,linux/arm64 --push "$PREFIX"
