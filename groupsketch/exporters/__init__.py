"""Everything that goes out: pictures, videos and vector animations of an Animation."""
