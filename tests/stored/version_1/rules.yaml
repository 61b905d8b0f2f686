format_version: 1
rules:
  - name: okra trial
    labels: [okra/black_spot]
    methods: [network, otsu]
    grades:
      - {stage: healthy}
      - {stage: early, name: trace, from: 1, overlap: 1}
      - {stage: late, from: 20%, overlap: 10}
