# Builds the wheels, the source archive and the VS Code extension, and attaches them to a tag's release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pipx run cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v7
        with:
          name: wheels-${{ matrix.os }}
          path: dist/*.whl

  source-and-extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Refuse an extension that is not of the tagged version
        if: github.ref_type == 'tag'
        run: test "v$(jq -r .version vscode-client/package.json)" = "$GITHUB_REF_NAME"
      - run: pipx run build --sdist
      - run: make vsix && mv vscode-client/slotwise.vsix dist/
      - uses: actions/upload-artifact@v7
        with:
          name: source-and-extension
          path: dist/*

  release:
    if: github.ref_type == 'tag'
    needs: [wheels, source-and-extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Refuse wheels that are not of the tagged version
        run: ls dist/slotwise-"${GITHUB_REF_NAME#v}"-*.whl
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
