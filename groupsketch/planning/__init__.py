"""From a drawing and a sentence to groups and keys: pieces, the plan compiler and its checks."""
