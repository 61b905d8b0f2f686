format_version: 1
name: dcnn-7
passes:
  - {network: dcnn, options: {convolutions: 7}, size: 128, per_class: 30, epochs: 12, dropout: 0.2}
