format_version: 1
name: inception-v3
passes:
  - {network: inception_v3, size: 128, per_class: 30, epochs: 12, dropout: 0.2, cache_trunk: true}
