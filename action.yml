name: Partyline review
description: Five AI reviewers read a pull request, check each other's findings, and comment on its lines.
branding:
  icon: message-circle
  color: purple

inputs:
  anthropic-api-key:
    description: The model's key. For another provider, leave it out and give that provider's settings in env.
    required: false
  github-token:
    description: Reads the pull request and its code, and posts the review.
    default: ${{ github.token }}
  fail-on:
    description: Fails the job if a finding of this severity or worse stands (critical, high, medium or low).
    required: false
  cap:
    description: The most dollars that one review may spend. It stands for PARTY_CAP_ROOM, and has that default.
    required: false

# Both steps run in the action's own folder, with the runner's Node. actions/setup-node would start package
# managers in the workspace, where a checkout's settings can name a program to run.
runs:
  using: composite
  steps:
    - name: Install Partyline
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --omit=dev --ignore-scripts --no-audit --no-fund
    - name: Review the pull request
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_API_KEY: ${{ inputs.anthropic-api-key }}
        INPUT_CAP: ${{ inputs.cap }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: node --import tsx src/features/review/action/main.ts
