format_version: 1
name: okra
passes: [{network: dcnn, options: {convolutions: 2}, size: 16, epochs: 1, batch_size: 4}]
