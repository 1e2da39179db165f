"""What can be simulated: arms, bandits, feedback, goals, policies and the experiment."""
