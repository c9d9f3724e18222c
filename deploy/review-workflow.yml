on: { pull_request: {}, issue_comment: { types: [created] } }
permissions: { contents: read, pull-requests: write }
jobs:
  review:
    if: github.event.pull_request || startsWith(github.event.comment.body, '/party review')
    concurrency: partyline-${{ github.event.number || github.event.issue.number }}
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/partyline@COMMIT
        with: { anthropic-api-key: "${{ secrets.ANTHROPIC_API_KEY }}" }
