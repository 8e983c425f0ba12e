"""What a shape is painted with: colours, gradients, patterns and markers."""
