# Builds an archive and a wheel for each platform, and attaches them to a draft release. Nothing goes to PyPI.
# THIS WORKFLOW HAS NEVER BEEN RUN. It is linted, and its build for Linux on x86-64 has been made with the same command.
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
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: -Ctarget-feature=+crt-static }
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
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - run: cargo build --release --locked --target "$TARGET"
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - name: Try it
        run: |
          "$BINARY" run q58
          JUDGE_TEST_BINARY=$GITHUB_WORKSPACE/$BINARY cargo test --locked --test cli -- platform::
      - name: Try its sandbox
        if: runner.os == 'Linux'
        run: |
          JUDGE_TEST_BINARY=$GITHUB_WORKSPACE/$BINARY cargo test --locked --test cli -- limits:: sandbox::
      # cargo-binstall finds the binary by the names that [package.metadata.binstall] in Cargo.toml gives.
      - name: Pack the archive
        run: |
          mkdir "judge-$TARGET"
          cp -r "$BINARY" LICENSE README.md docs "judge-$TARGET"
          tar -czf "judge-$TARGET.tar.gz" "judge-$TARGET"
      - name: Pack the wheel, and use it without Rust
        if: runner.os == 'Linux'
        run: .ci/wheel "$BINARY" .
      - name: Pack the wheel, and install it
        if: runner.os != 'Linux'
        run: |
          python -m pip install -r .ci/wheel-requirements.txt
          python .ci/pack_wheel.py "$BINARY" .
          python -m pip install --no-index ./*.whl
          judge run q58
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$("$BINARY" --version)" = "judge ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            judge-*.tar.gz
            judge_*.whl

  extension:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: npm ci && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: editors/vscode/judge.vsix

  release:
    if: github.ref_type == 'tag'
    needs: [build, extension]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum judge-*.tar.gz judge_*.whl judge.vsix > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes judge-*.tar.gz judge_*.whl judge.vsix SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
