"""What pretrained models see in a drawing: features, joints and names."""
