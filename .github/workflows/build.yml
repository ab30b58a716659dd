name: Build and test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        debian: [12, 13]
    runs-on: ubuntu-latest
    container: debian:${{ matrix.debian }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - if: matrix.debian == 12
        run: .ci/run
      - if: matrix.debian != 12
        run: LACQUER_PRESET=strict ./dev test
      - name: Package
        run: |
          apt-get install -y --no-install-recommends dpkg-dev file
          cpack --config build/CPackConfig.cmake -B build/packages
      - uses: actions/upload-artifact@v4
        with:
          name: debian-${{ matrix.debian }}
          path: build/packages/lacquer*

  wine:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            /tmp/mingw/prefix
            /tmp/mingw/sources/*/done
          key: mingw-${{ hashFiles('packaging/windows/*') }}
      - run: sed -i 's/^Types. deb$/& deb-src/' /etc/apt/sources.list.d/debian.sources
      - run: packaging/windows/cross-build
        env:
          LACQUER_MINGW: /tmp/mingw

  # These runners have no GPU, so the job builds everything and runs what needs no GL.
  vcpkg:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, tool: build/lacquer }
          - { os: windows-latest, tool: build/Release/lacquer.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      VCPKG_BINARY_SOURCES: clear;files,${{ github.workspace }}/vcpkg-cache,readwrite
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: vcpkg
          fetch-depth: 0
      - uses: actions/cache@v4
        with:
          path: vcpkg-cache
          key: vcpkg-${{ matrix.os }}-${{ hashFiles('vcpkg.json') }}
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: pip install glad2 numpy pillow
      - run: cmake -B build -DCMAKE_BUILD_TYPE=Release --toolchain "$GITHUB_WORKSPACE/vcpkg/scripts/buildsystems/vcpkg.cmake"
      - run: cmake --build build --config Release --parallel 3
      - run: ctest --test-dir build --build-config Release --output-on-failure --tests-regex '^(base|compiler|image|fuzz_replay)$'
      - run: ${{ matrix.tool }} check --strict compositors/*.json
