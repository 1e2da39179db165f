"""What tables and axes call the measures of an experiment."""

TITLES = {
    "regret": "Regret",
    "reward": "Mean reward",
    "optimal": "Best-arm share",
    "error": "Error",
    "pulls": "Pulls",
    "unfinished": "Unfinished share",
}
MEANINGS = {
    "regret": "What was lost by not always pulling the best arm. Less is better.",
    "reward": "The mean reward of a pull.",
    "optimal": "The share of pulls spent on a best arm.",
    "error": "The share of runs that gave a wrong answer, or none.",
    "pulls": "The mean pulls that a run spent.",
    "unfinished": "The share of runs that reached the cap on pulls.",
}
