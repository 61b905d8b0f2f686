"""Examples and the loss for training the leaf and lesion segmenter."""
