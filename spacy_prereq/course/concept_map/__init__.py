"""Which concept needs which: the graph, and a probability for any pair."""
