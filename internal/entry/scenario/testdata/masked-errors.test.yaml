name: an error repeats a long value whole or not at all, so that no part of a secret escapes masking
secrets: {KEY: "sk live 0123456789abcdefghij0123456789abcdefghij0123456789abcdefghij0123456789abcdefghij"}
workflows:
  - name: w
    steps:
      - {id: a, record: {key: "${{ secrets.KEY }}"}}
      - {id: b, signal: {name: "${{ secrets.KEY }}"}}
      - {id: c, call: {workflow: "${{ secrets.KEY + secrets.KEY }}"}}
timeline:
  - {at: 0s, run: {workflow: w}}
expect:
  runs:
    - reason: {contains: '"***" is not'}
      steps: [{}, {error: {message: {contains: '"***" is not'}}}, {error: {message: {contains: a text of 176 bytes}}}]
