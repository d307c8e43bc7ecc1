# Copy this to .github/workflows/. It takes gfxocc to be a submodule in third_party/gfxocc.
name: Kernel occupancy
on: [push, pull_request]

permissions:
  actions: read
  contents: read
  security-events: write

jobs:
  occupancy:
    runs-on: ubuntu-latest
    # On Debian 12 the action can build gfxocc by itself. Elsewhere, install a package first.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git clang-22 lld-22
      - uses: actions/checkout@v4
        with:
          submodules: true

      - name: Build the kernels
        run: |
          mkdir -p build
          clang-22 -x hip -nogpuinc -nogpulib -O3 -gline-tables-only --offload-device-only \
            --offload-arch=gfx942 -c third_party/gfxocc/examples/signal.hip -o build/signal.hipfb

      - uses: ./third_party/gfxocc
        with:
          paths: build
          min-waves: 2
          max-spills: 0
          sarif-file: gfxocc.sarif

      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('gfxocc.sarif') != '' }}
        with:
          sarif_file: gfxocc.sarif
