"""A simulator for multi-armed bandits."""
