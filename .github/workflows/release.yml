name: Release

on:
  push:
    tags: ["v*"]

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, platform: linux-x64 }
          - { runner: ubuntu-22.04-arm, platform: linux-arm64 }
          - { runner: macos-15-intel, platform: darwin-x64 }
          - { runner: macos-15, platform: darwin-arm64 }
          - { runner: windows-2025, platform: win32-x64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable
      - name: Build the server and the extension
        working-directory: editors/vscode
        run: npm ci --ignore-scripts && npm run package
      - name: Check that the server runs
        run: target/release/stagelight requirements examples/blur.comp
      - name: Pack the server
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          mkdir packed
          cp editors/vscode/*.vsix packed
          cd editors/vscode/dist
          if [ -e stagelight.exe ]; then
            7z a "../../../packed/stagelight-$PLATFORM.zip" stagelight.exe LICENSE
          else
            tar -czf "../../../packed/stagelight-$PLATFORM.tar.gz" stagelight LICENSE
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: packed

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: packed
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packed/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
