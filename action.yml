name: gfxocc check
description: Fail when an AMD GPU kernel is over budget, or worse than its baseline

inputs:
  paths:
    description: Files or folders with compiled kernels, one on each line
    required: true
  baseline:
    description: A saved scan or a build; kernels that got worse fail
  config:
    description: The budgets; by default the nearest gfxocc.toml
  min-waves:
    description: The fewest waves per SIMD that a kernel may have
  max-spills:
    description: The most VGPR plus SGPR spills that a kernel may have
  forbid:
    description: Codes of advice that fail the check, with commas between them, or `all`
  arguments:
    description: Further arguments for `gfxocc check`, one on each line
  sarif-file:
    description: Also write the findings to this file, as SARIF
  program:
    description: The gfxocc program; by default the one on PATH, else it is built from this folder

runs:
  using: composite
  steps:
    # Inputs travel in the environment, where a shell cannot take them for code.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_MIN_WAVES: ${{ inputs.min-waves }}
        INPUT_MAX_SPILLS: ${{ inputs.max-spills }}
        INPUT_FORBID: ${{ inputs.forbid }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_PROGRAM: ${{ inputs.program }}
