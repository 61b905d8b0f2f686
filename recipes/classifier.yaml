# The shipped classifier: a quick pass, and a deep one for what that cannot settle. Each view is
# encoded once by a frozen network, so training again without a source takes only minutes.
format_version: 1
name: leafscope-classifier
version: 5
passes:
  - name: quick
    network: efficientnet_pooled
    size: 160
    views: leaf
    augment: true
    plain_views: true
    cache_trunk: true
    field_repeats: 5
    per_class: 180
    epochs: 14
    batch_size: 256
    learning_rate: 0.002
    weight_decay: 0.1
    dropout: 0.4
    label_smoothing: 0.05
    health_weight: 1

  - name: deep
    network: dinov2_attention
    size: 224
    views: leaf
    augment: true
    plain_views: true
    cache_trunk: true
    field_repeats: 5
    per_class: 180
    epochs: 5
    batch_size: 64
    learning_rate: 0.003
    weight_decay: 0.05
    dropout: 0.15
    label_smoothing: 0.05
    health_weight: 1

abstention:
  folds: 3
  precision: 0.97
  # A fold may know a crop only from the lab and be tested in the field. No threshold reaches 0.85.
  new_source_precision: 0.5
  untaught_answered: 0.1
  other_crops_answered: 0.08
  partial_precision: 0.9
  least_probability: 0.85
  settled_precision: 0.99
