format_version: 1
name: dcnn-8
passes:
  - {network: dcnn, options: {convolutions: 8}, size: 128, per_class: 30, epochs: 12, dropout: 0.2}
