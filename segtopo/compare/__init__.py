"""From the bars of many cities to distances and clusters."""
