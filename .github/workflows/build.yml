name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  QT_LIBRARIES: >-
    libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 fonts-dejavu-core libxkbcommon-x11-0
    libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0
    libxcb-render-util0 libxcb-shape0 libxcb-xkb1 xvfb

jobs:
  build:
    name: Test and package on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # A Linux build needs the glibc that it was made on, so it is made on the oldest system.
        system: [ubuntu-22.04, windows-2025, macos-15]
    env:
      IS_SIGNED: ${{ github.ref_type == 'tag' && secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the project
        run: |
          python -m pip install uv
          uv sync --python 3.12
      - name: Install Qt's libraries
        if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install --yes <<<"$QT_LIBRARIES"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --no-progress
          echo 'C:\Program Files (x86)\NSIS' >>"$GITHUB_PATH"

      - name: Test
        run: uv run --no-sync pytest -n auto

      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(uv version --short)"
      - name: Take up the signing certificate
        if: runner.os == 'macOS' && env.IS_SIGNED == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/signing.p12"
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$PASSWORD" "$keychain"
          security import "$RUNNER_TEMP/signing.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain"
      - name: Build the installers
        env:
          MACOS_SIGNING_IDENTITY: ${{ env.IS_SIGNED == 'true' && secrets.MACOS_SIGNING_IDENTITY || '' }}
          APPLE_ID: ${{ env.IS_SIGNED == 'true' && secrets.APPLE_ID || '' }}
          APPLE_TEAM_ID: ${{ env.IS_SIGNED == 'true' && secrets.APPLE_TEAM_ID || '' }}
          APPLE_APP_PASSWORD: ${{ env.IS_SIGNED == 'true' && secrets.APPLE_APP_PASSWORD || '' }}
        run: uv run --no-sync python packaging/build.py

      - name: Install and check on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          xvfb-run --server-args='-screen 0 1280x800x24' packaging/check-installed.sh check bandit-desktop
          sudo apt-get purge --yes bandit-desktop
      - name: Install and check on Windows
        if: runner.os == 'Windows'
        run: |
          folder="$(cygpath "$LOCALAPPDATA")/Programs/Bandit Desktop"
          "$(echo dist/*-setup.exe)" //S
          bash packaging/check-installed.sh check "$folder/bandit-desktop.exe"
          "$folder/Bandit Desktop.exe" self-test check/windowed
          "$folder/Uninstall.exe" //S
      - name: Install and check on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -mountpoint "$RUNNER_TEMP/volume" dist/*.dmg
          ditto "$RUNNER_TEMP/volume/Bandit Desktop.app" "/Applications/Bandit Desktop.app"
          packaging/check-installed.sh check "/Applications/Bandit Desktop.app/Contents/MacOS/bandit-desktop"

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: screenshots-${{ matrix.system }}
          path: check/self-test
          if-no-files-found: ignore
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ matrix.system }}
          path: dist
          compression-level: 0

  release:
    name: Attach the installers to the release
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: installers-*
          merge-multiple: true
          path: dist
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          (cd dist && sha256sum -- * >../SHA256SUMS)
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --draft --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber dist/* SHA256SUMS
