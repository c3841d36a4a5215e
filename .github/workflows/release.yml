# Builds a binary for each platform, and attaches them to a draft release.
# THIS WORKFLOW HAS NEVER BEEN RUN. It is linted, and its Linux build has been made with the same command.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: -Ctarget-feature=+crt-static }
          - { os: macos-15, target: aarch64-apple-darwin, flags: "" }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, flags: -Ctarget-feature=+crt-static, ending: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/judge${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - run: cargo build --release --locked --target "$TARGET"
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - name: Try it
        run: |
          "$BINARY" run q58
          JUDGE_TEST_BINARY=$GITHUB_WORKSPACE/$BINARY cargo test --locked --test cli -- platform::
      - name: Pack it
        run: |
          mkdir "judge-$TARGET"
          cp -r "$BINARY" LICENSE README.md docs "judge-$TARGET"
          tar -czf "judge-$TARGET.tar.gz" "judge-$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: judge-*.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum judge-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes judge-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
