# The shipped classifier: a quick pass, and a deep one for what that cannot settle.
format_version: 1
name: leafscope-classifier
version: 2
passes:
  - name: quick
    network: efficientnet_lite0
    options: {frozen_stages: 3}
    size: 160
    augment: true
    field_repeats: 5
    per_class: 220
    epochs: 7
    learning_rate: 0.0005
    weight_decay: 0.05
    dropout: 0.2
    label_smoothing: 0.05
    polish: {epochs: 4, learning_rate: 0.00025}

  - name: deep
    network: dinov2_small
    size: 196
    precision: int8
    augment: true
    plain_views: true
    cache_trunk: true
    field_repeats: 7
    per_class: 220
    epochs: 8
    batch_size: 64
    learning_rate: 0.001
    weight_decay: 0.05
    dropout: 0.3
    label_smoothing: 0.05

abstention:
  precision_by_setting: {lab: 0.985, field: 0.93}
  least_probability: 0.75
  settled_precision: 0.99
  settled_precision_by_setting: {field: 0.95}
