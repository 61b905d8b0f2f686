# A start for your own photos: the shipped classifier's quick pass alone.
format_version: 1
name: my-classifier
passes:
  - name: quick
    network: efficientnet_lite0
    size: 160
    augment: true
    plain_views: true
    epochs: 12
    learning_rate: 0.0005
    weight_decay: 0.05
    dropout: 0.2
    label_smoothing: 0.05

abstention:
  precision: 0.95  # The share of answers that must be right, which validation has to prove.
