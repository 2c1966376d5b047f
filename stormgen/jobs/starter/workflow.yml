name: stormgen

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
        working-directory: @FOLDER@
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the size diff reads an earlier commit

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      # stormgen is not on PyPI, so it is installed from a git URL or a path, never by name.
      - name: Install stormgen
        id: install
        env:
          STORMGEN_SOURCE: ${{ vars.STORMGEN_SOURCE || @SOURCE@ }}
        run: |
          if [[ "$STORMGEN_SOURCE" != */* ]]; then
            echo "::error::Set the repository variable STORMGEN_SOURCE (Settings, Secrets and variables, Actions, Variables) to stormgen's git+https URL, or to the ./path of a committed wheel."
            exit 1
          fi
          python -m pip install pytest -- "$STORMGEN_SOURCE"

      - name: Clone the libraries
        run: stormgen libraries

      - name: Check the scripts
        run: stormgen check --format github

      - name: Put the sizes in the job summary
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          # A first push or a force push has no earlier commit to compare with.
          if git cat-file -e "$BASE^{commit}" 2>/dev/null; then
            stormgen size --against "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY"
          else
            stormgen size --format markdown >> "$GITHUB_STEP_SUMMARY"
          fi

      - name: Run the tests
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: python -m pytest || [[ $? == 5 ]] # 5: the project has no tests
