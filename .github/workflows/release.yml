name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  tarball:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check the tag and the release address
        run: |
          if [ "$GITHUB_REF_NAME" != "v$(jq -r .version package.json)" ]; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in package.json."
            exit 1
          fi
          if [ -z "$(jq -r '.releases // ""' package.json)" ]; then
            echo "::error::Set \"releases\" in package.json to $GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases, or this release can never be updated."
            exit 1
          fi
      - run: npm ci
      - run: npm pack
      - uses: actions/upload-artifact@v5
        with:
          name: tarball
          path: silkmap-*.tgz
          if-no-files-found: error

  installers:
    needs: tarball
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - if: runner.os == 'Linux'
        run: npm run dist
      - if: runner.os == 'macOS'
        run: npm run dist
        env:
          CSC_LINK: ${{ secrets.CSC_LINK }}
          CSC_KEY_PASSWORD: ${{ secrets.CSC_KEY_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
      - if: runner.os == 'Windows'
        run: npm run dist
        env:
          WIN_CSC_LINK: ${{ secrets.WIN_CSC_LINK }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WIN_CSC_KEY_PASSWORD }}
          AZURE_TENANT_ID: ${{ secrets.AZURE_TENANT_ID }}
          AZURE_CLIENT_ID: ${{ secrets.AZURE_CLIENT_ID }}
          AZURE_CLIENT_SECRET: ${{ secrets.AZURE_CLIENT_SECRET }}
      - uses: actions/upload-artifact@v5
        with:
          name: installers-${{ runner.os }}
          path: |
            release/Silkmap-*
            release/latest*.yml
          if-no-files-found: error

  draft:
    needs: [test, installers]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: files
          merge-multiple: true
      - name: Check that each system's updater will find its feed
        run: ls files/latest.yml files/latest-mac.yml files/latest-linux.yml
      - name: Make a draft release
        run: gh release create "$GITHUB_REF_NAME" files/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
