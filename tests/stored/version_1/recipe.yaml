format_version: 1
name: okra
passes: [{network: dcnn, options: {convolutions: 3}, size: 24, epochs: 25, batch_size: 8}]
abstention: {precision: 0.8}
