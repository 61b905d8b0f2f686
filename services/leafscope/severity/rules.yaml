# A grade takes over from the one before it at `from` percent, gradually across `overlap` points.
# The rule for a label comes before the one for its crop, and that before the one for "*".
format_version: 1
rules:
  # Leafscope's own. Past 1%, the limits are Horsfall-Barratt's.
  - name: general
    labels: ["*"]
    grades:
      - {stage: healthy}
      - {stage: early, from: 1, overlap: 1}
      - {stage: middle, from: 12, overlap: 8}
      - {stage: late, from: 25, overlap: 12}

  # The names and limits are BRACOL's (Esgario et al.); the overlaps and stages are Leafscope's.
  - name: coffee
    labels: [coffee]
    grades:
      - {name: healthy, stage: healthy}
      - {name: very low, stage: early, from: 0.1, overlap: 0.1}
      - {name: low, stage: middle, from: 5, overlap: 2}
      - {name: high, stage: middle, from: 10, overlap: 3}
      - {name: very high, stage: late, from: 15, overlap: 4}

  # Sibiya et al. (2021), for maize common rust, on their own measure. It has no healthy grade.
  - name: paper-maize
    labels: ["*"]
    methods: [paper-threshold, otsu]
    grades:
      - {stage: early}
      - {stage: middle, from: 45}
      - {stage: late, from: 50}
